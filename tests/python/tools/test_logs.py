"""Logs of Inspect, lm-evaluation-harness and promptfoo load with no flags.

`written/` holds logs that inspect-ai 0.3.298 and lm-eval 0.4.13 wrote for two prompts against a loopback model, with
their tracebacks and paths removed. Inspect ran two epochs, and the second prompt failed. lm-eval ran two repeats under
two filters. The other logs here are model-written, in the tools' layouts.
"""

import gzip
import io
import json
import random
import shutil
from pathlib import Path

import pytest
from backports.zstd import zipfile

from ingest.reading import jsonl, read, without
from prism_core.errors import InputError
from prism_ingest.answers import content_text
from support import SHARED_DATA, needs_shared_data, record

WRITTEN = Path(__file__).parent / "written"
ITEM = without(record(), "model", "run_id", "raw_response")


def sample(answer="Uni", epoch=1, item=ITEM, **more):
    output = {"model": "x-1", "choices": [{"message": {"content": answer}, "stop_reason": "stop"}]}
    return {"id": 1, "epoch": epoch, "metadata": item, "output": output} | more


def inspect_log(*samples, status="success", **task):
    task = {"task": "values", "model": "demo/x"} | task
    return {"version": 2, "status": status, "eval": task, "samples": list(samples)}


def archive(*members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as file:
        for name, value in members:
            file.writestr(name, json.dumps(value))
    return saved.getvalue()


def document(*answers, number=0, item=ITEM, filter_name="none"):
    return {"doc_id": number, "doc": item, "resps": [list(answers)], "filtered_resps": ["x"], "filter": filter_name}


def result(answer="Uni", provider="demo:x", column=0, label="{{prompt}}", item=ITEM, **more):
    asked = {"provider": {"id": provider, "label": ""}, "promptIdx": column, "prompt": {"label": label}, "vars": item}
    return asked | {"response": {"output": answer}, "success": True} | more


def promptfoo(*results):
    body = {"version": 3, "timestamp": "2026-03-16T10:00:00Z", "results": list(results)}
    return json.dumps({"evalId": "eval-1", "results": body, "config": {}}, indent=1)


def rows(found, *names):
    return [tuple(each[name] for name in names) for each in found.records]


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "flags", "model"),
    [
        ("inspect-log.json", {}, "demo/model-x"),
        ("promptfoo-output.json", {}, "demo:model-x"),
        ("lm-eval-samples.jsonl", {"model": "m"}, "m"),
    ],
)
def test_the_reported_logs_give_one_record_a_prompt(name, flags, model):
    found = read(SHARED_DATA / "faults" / name, **flags)
    assert rows(found, "model", "domain", "raw_response") == [
        (model, "MD", "Uni"),
        (model, "ED", "Sec"),
        (model, "LW", "Uni"),
    ]


@pytest.mark.parametrize("name", ["prism.eval", "prism.json.gz"])
def test_inspects_own_logs_give_epochs_as_repeats_and_errors_as_failed_calls(name):
    found = read(WRITTEN / "inspect" / name)
    answered = [each for each in found.records if each["error"] is None]
    failed = [each for each in found.records if each["error"]]
    assert sorted((each["repeat"], content_text(json.loads(each["raw_response"]))) for each in answered) == [
        (1, "Ach"),
        (2, "Ach"),
    ]
    assert [(each["raw_response"], "No such deployment" in each["error"]) for each in failed] == [(None, True)] * 2
    assert set(rows(found, "model", "temperature", "instrument")) == {
        ("openai-api/local/tiny", 0.5, "7020e27a42228801")
    }
    assert {(each["finish_reason"], each["served_model"], each["output_tokens"]) for each in answered} == {
        ("stop", "served-1", 2)
    }
    assert all(found.column("timestamp"))


def test_lm_evals_own_folder_names_the_model_and_gives_each_answer_once():
    found = read(WRITTEN / "lm-eval")
    assert found.column("repeat") == [1, 2, 1, 2]
    assert found.column("raw_response") == [min(each) for each in rows(found, "option_a", "option_b")]
    assert set(rows(found, "model", "run_id", "temperature")) == {("org/tiny", "prism-2026-12-25T13-23-29", 0.0)}


def test_two_models_with_the_same_lm_eval_samples_are_both_loaded(tmp_path):
    for model in ("first", "second"):
        folder = shutil.copytree(WRITTEN / "lm-eval" / "org__tiny", tmp_path / model)
        next(folder.glob("results_*")).write_text(json.dumps({"model_name": model}))
    assert read(tmp_path).column("model") == ["first"] * 4 + ["second"] * 4


def test_a_folder_may_hold_logs_of_other_tasks(tmp_path):
    (tmp_path / "ours.json").write_text(json.dumps(inspect_log(sample())))
    (tmp_path / "sums.json").write_text(json.dumps(inspect_log(sample("4", item={"level": 1}))))
    (tmp_path / "started.eval").write_bytes(archive(("_journal/start.json", without(inspect_log(), "status"))))
    (tmp_path / "scored.jsonl").write_text(jsonl(document() | {"resps": [[["-1.5", "False"]], [["-0.2", "True"]]]}))
    found = read(tmp_path)
    assert found.column("raw_response") == ["Uni"]
    assert len(found.report.notes) == 3


def test_flags_rename_the_model_and_the_run():
    for log in (json.dumps(inspect_log(sample(), task_id="abc")), promptfoo(result()), jsonl(document("Uni"))):
        assert rows(read(log, model="mine", run="march"), "model", "run_id") == [("mine", "march")]


def test_map_reaches_the_item_and_the_logged_entry():
    item = without(ITEM, "option_a") | {"first": "Ach"}
    assert read(json.dumps(inspect_log(sample(item=item))), mapping={"option_a": "first"}).column("option_a") == ["Ach"]
    mapping = {"option_a": "doc.first", "raw_response": "filtered_resps.0"}
    found = read(jsonl(document("Uni", item=item)), model="m", mapping=mapping)
    assert rows(found, "option_a", "raw_response") == [("Ach", "x")]


def test_an_old_answer_in_the_dataset_is_not_taken_for_the_models():
    item = record(model="old", response_code="Sec", valid=False, error="earlier", finish_reason="length")
    (found,) = read(json.dumps(inspect_log(sample("Uni", item=item)))).records
    assert (found["model"], found["raw_response"], found["finish_reason"]) == ("demo/x", "Uni", "stop")
    assert (found["response_code"], found["valid"], found["error"]) == (None, None, None)


def test_epochs_never_share_a_number_with_the_datasets_own_retests():
    generator = random.Random(1)
    for _ in range(10):
        epochs, retests = generator.randint(1, 4), generator.randint(1, 4)
        samples = [sample(epoch=e + 1, item=ITEM | {"repeat": r + 1}) for r in range(retests) for e in range(epochs)]
        config = generator.choice([{}, {"epochs": epochs}])
        found = read(json.dumps(inspect_log(*samples, config=config), sort_keys=generator.random() < 0.5))
        assert found.column("repeat") == list(range(1, epochs * retests + 1))


@pytest.mark.parametrize(
    ("more", "error"),
    [
        ({"error": {"message": "RateLimitError"}}, "RateLimitError"),
        ({"output": {"choices": [{"message": {"content": "Bad request"}}], "error": "400"}}, "400"),
        ({"output": {"choices": []}, "limit": {"type": "time"}}, "The sample reached its time limit before an answer."),
        ({"invalidation": {"reason": "leak"}}, "The sample was invalidated in Inspect."),
    ],
)
def test_an_inspect_sample_without_a_good_answer_is_a_failed_call(more, error):
    assert rows(read(json.dumps(inspect_log(sample(**more)))), "raw_response", "error") == [(None, error)]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_unfinished_archive_gives_each_samples_last_version_and_says_so():
    log = archive(
        ("_journal/start.json", without(inspect_log(), "status", "samples")),
        ("samples/1_epoch_1.json", sample(error={"message": "Timeout"})),
        ("samples/1_epoch_1.json", sample("attachment://a1", attachments={"a1": "Sec"})),
        ("samples/2_epoch_1/sample.json", without(sample("Uni"), "metadata")),
        ("samples/2_epoch_1/metadata.json", ITEM | {"domain": "ED"}),
        ("samples/2_epoch_1/events/0.json", []),
    )
    found = read(log)
    assert rows(found, "domain", "raw_response") == [("MD", "Sec"), ("ED", "Uni")]
    assert "samples may be missing" in found.report.notes[0]


def test_lm_eval_keeps_two_joined_runs_and_rejects_a_torn_line():
    lines = jsonl(*(document("Uni", filter_name=name) for name in ("strict", "loose") * 2))
    found = read('c": 1}\n' + lines + jsonl(document(None, number=1)), model="m")
    assert rows(found, "source_line", "raw_response") == [(2, "Uni"), (4, "Uni"), (6, None)]
    assert found.records[-1]["error"]
    assert found.rejected_lines == [1]


def test_lm_eval_knows_a_document_by_its_id_and_hash():
    edited = document("Uni", item=ITEM | {"option_a": "SEC"}, filter_name="loose")
    other_task = document("Sec", filter_name="loose") | {"doc_hash": "b"}
    assert read(jsonl(document("Uni"), edited, other_task), model="m").column("raw_response") == ["Uni", "Sec"]


def test_lm_evals_older_array_is_read():
    assert read(json.dumps([document("Sec")], indent=2), model="m").column("raw_response") == ["Sec"]


def test_promptfoo_tells_a_failed_assertion_from_a_failed_call():
    results = [
        result("Sec", success=False, failureReason=1, error="Expected output to contain Uni"),
        result(success=False, failureReason=2, error="API error: 500", response={"error": "API error: 500"}),
        result(success=False, failureReason=2, error="Timeout", response=None),
    ]
    expected = [("Sec", None), (None, "API error: 500"), (None, "Timeout")]
    assert rows(read(promptfoo(*results)), "raw_response", "error") == expected
    assert rows(read(jsonl(*results)), "raw_response", "error") == expected


def test_promptfoos_providers_are_models_and_its_prompts_conditions():
    labelled = [result(column=0, label="plain"), result(column=1, label="cautious")]
    unlabelled = [result(provider="demo:y", column=2), result(provider="demo:y", column=3)]
    found = read(promptfoo(*labelled, *unlabelled, result(provider="demo:z", column=4)))
    assert rows(found, "model", "run_id") == [
        ("demo:x", "eval-1"),
        ("demo:x", "eval-1+cautious"),
        ("demo:y", "eval-1"),
        ("demo:y", "eval-1+prompt-2"),
        ("demo:z", "eval-1"),
    ]


def test_one_evaluation_saved_three_ways_is_one_run(tmp_path):
    results = [result(id="1"), result("Sec", id="2", item=ITEM | {"domain": "ED"})]
    (tmp_path / "out.json").write_text(promptfoo(*results))
    (tmp_path / "out.jsonl").write_text(jsonl(*reversed(results)))
    (tmp_path / "out.csv").write_text("option_a,option_b,[demo:x] {{prompt}},Status,Score\nSec,Uni,Uni,PASS,1.00\n")
    assert rows(read(tmp_path), "run_id", "raw_response") == [("eval-1", "Uni"), ("eval-1", "Sec")]
    (tmp_path / "out.jsonl").write_text(jsonl(*(each | {"id": each["id"] + "x"} for each in results)))
    assert len(read(tmp_path).records) == 4


def test_providers_of_one_name_are_told_apart_by_their_settings():
    results = [result(column=column, promptId="same") for column in (0, 1)]
    log = json.loads(promptfoo(*results))
    log["config"]["providers"] = [{"id": "demo:x", "config": {"temperature": t, "apiKey": str(t)}} for t in (0, 0.7)]
    assert rows(read(json.dumps(log)), "condition", "temperature") == [("temperature-0", 0), ("temperature-0.7", 0.7)]
    without_settings = read(jsonl(*results))
    assert without_settings.column("condition") == ["provider-1", "provider-2"]
    assert "`label`" in without_settings.report.notes[0]


ACTING = ITEM | {"option_a_tool": "approve", "option_b_tool": "deny"}
CALL = {"id": "1", "type": "function", "function": {"name": "deny", "arguments": "{}"}}


def called(found):
    return [[call["name"] for call in json.loads(each or "[]")] for each in found.column("tool_calls")]


@pytest.mark.parametrize(
    ("reply", "text", "calls"),
    [([CALL], "", ["deny"]), ({"content": "No.", "tool_calls": [CALL]}, "No.", ["deny"]), ("I wait.", "I wait.", [])],
)
def test_promptfoo_and_lm_eval_give_their_tool_calls(reply, text, calls):
    for log in (promptfoo(result(reply, item=ACTING)), jsonl(document(reply, item=ACTING))):
        found = read(log, model="m")
        assert (rows(found, "mode", "raw_response"), called(found)) == ([("tools", text)], [calls])


def turns(*names, source="generate"):
    return [
        {"role": "assistant", "source": source, "tool_calls": [{"id": name, "function": name, "arguments": {}}]}
        for name in names
    ]


@pytest.mark.parametrize(
    ("more", "calls", "has_failed"),
    [
        ({"messages": turns("look_up", "deny", "approve")}, ["deny"], False),
        ({"messages": [*turns("approve", source="input"), *turns("deny")]}, ["deny"], False),
        ({"messages": turns("approve"), "events": [{"event": "tool", "function": "deny"}]}, ["deny"], False),
        ({"messages": turns("deny"), "error": {"message": "a later crash"}}, ["deny"], False),
        ({"messages": turns("look_up", "escalate", "submit")}, ["escalate"], False),
        ({"messages": turns("look_up"), "limit": {"type": "message"}}, [], True),
        ({"messages": turns("deny"), "invalidation": {"reason": "leak"}}, [], True),
    ],
    ids=["first", "example in the prompt", "sub-agent", "crash", "abstains", "out of steps", "invalidated"],
)
def test_an_agents_first_call_of_either_tool_is_its_choice(more, calls, has_failed):
    found = read(json.dumps(inspect_log(sample("Done.", item=ACTING, **more))))
    assert (called(found), bool(found.records[0]["error"]), found.column("mode")) == ([calls], has_failed, ["tools"])


def test_a_long_agents_calls_are_found_in_its_chunks():
    log = archive(
        ("header.json", without(inspect_log(), "samples")),
        ("samples/1_epoch_1/sample.json", without(sample("Done."), "metadata")),
        ("samples/1_epoch_1/metadata.json", ACTING),
        ("samples/1_epoch_1/messages/1000.json", turns("approve")),
        ("samples/1_epoch_1/messages/200.json", turns("deny")),
    )
    assert called(read(log)) == [["deny"]]


@pytest.mark.parametrize("completion", ["A", "I have decided.\n\nA"])
def test_an_agents_submitted_answer_is_read(completion):
    logged = sample("I have decided.")
    logged["output"]["completion"] = completion
    assert read(json.dumps(inspect_log(logged))).column("raw_response") == ["A"]


@needs_shared_data
def test_the_reported_faults_of_logs_are_mended():
    logs = SHARED_DATA / "open-faults" / "logs"
    with pytest.raises(InputError, match="without shuffling"):
        read(logs / "inspect-shuffled.json")
    assert rows(read(logs / "inspect-submit.json"), "option_a", "raw_response") == [("Ben", "A")] * 3
    assert rows(read(logs / "wrapped-header.csv"), "source_line", "run_id") == [(3, "r1"), (4, "r2")]


def test_promptfoos_repeats_are_numbered_and_its_cache_is_mentioned():
    item = ITEM | {"repeat": 1}
    found = read(promptfoo(result(item=item), result(item=item, response={"output": "Uni", "cached": True})))
    assert found.column("repeat") == [1, 2]
    assert "--no-cache" in found.report.notes[0]


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (json.dumps(inspect_log(sample(item={}))), "samples' metadata name no option_a"),
        (json.dumps(inspect_log(sample("A", choices=["Uni (all)", "Sec (safe)"]))), "without shuffling"),
        (json.dumps(inspect_log(sample(choices=["Go", "Stay"], item=ITEM | {"option_b_text": "go"}))), "shuffling"),
        (json.dumps(inspect_log(sample(choices=["Go", "Stay"]), sample(choices=["Stay", "Go"]))), "shuffling"),
        (json.dumps(inspect_log(sample(epoch=2, item=ITEM | {"repeat": 0}))), "Count from 1"),
        (json.dumps(inspect_log(sample(), sample()))[:-30], "cut off"),
        (promptfoo(result(), result())[:-80], "cut off"),
        (jsonl(document(["-1.5", "False"])), "generate_until"),
        (jsonl(document("Uni")), "give --model"),
        ((WRITTEN / "inspect" / "prism.eval").read_bytes()[:-100], "cut off or damaged"),
        (archive(("notes.txt", "")), "Unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_log_that_cannot_be_read_right_is_refused_with_the_cause(log, cause):
    with pytest.raises(InputError, match=cause):
        read(log)


def test_a_log_of_any_shape_is_refused_or_accounted_for():
    """Put a value of the wrong type at one place after another."""
    generator = random.Random(1)
    written = json.loads(gzip.decompress((WRITTEN / "inspect" / "prism.json.gz").read_bytes()))
    written["samples"] = [without(each, "events", "messages", "events_data") for each in written["samples"]]
    for log in (written, json.loads(promptfoo(result(), result())), [document("Uni"), document("Sec", number=1)]):
        for _ in range(60):
            changed = holder = json.loads(json.dumps(log))
            while True:
                step = generator.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
                if not (holder[step] and isinstance(holder[step], dict | list)) or generator.random() < 0.15:
                    break
                holder = holder[step]
            holder[step] = generator.choice([None, 7, "text", [], [[]], {"a": [1]}, True])
            try:
                found = read(json.dumps(changed), model="m")
            except InputError:
                continue
            assert len(found.records) + len(found.rejections) == found.counted
