"""`prism simulate`, its spec file and the files that it writes."""

import re

import duckdb
import pytest
from typer.testing import CliRunner

import support
from prism_bench.cli.commands.simulate import app
from prism_bench.simulator import Change, Model, Refusal, Study, paper_models, read_study, simulate, write_study
from prism_core.errors import InputError

SMALL = Study([Model('a "quoted", naïve name', noise=0.1, invalid=0.2), Model("b")], runs=2, sample=0.01)


def run_command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def rows_of(path):
    retyped = "run_id::varchar as run_id, epoch(timestamp) as timestamp, coalesce(raw_response, '') as raw_response"
    return duckdb.sql(f"select * replace ({retyped}) from '{path}'").fetchall()


@pytest.mark.parametrize("suffix", [".jsonl", ".jsonl.gz", ".csv", ".csv.gz", ".parquet"])
def test_each_format_holds_the_same_records_and_the_same_bytes_every_time(tmp_path, suffix):
    first, second = tmp_path / f"first{suffix}", tmp_path / f"second{suffix}"
    count = write_study(SMALL, first)
    write_study(SMALL, second)
    records = [record for table in simulate(SMALL) for record in table.to_pylist()]
    assert count == len(records)
    assert all(record["simulated"] for record in records)
    assert rows_of(first) == [tuple((each | {"timestamp": each["timestamp"].timestamp()}).values()) for each in records]
    assert first.read_bytes() == second.read_bytes()


def test_the_command_gives_the_same_bytes_in_another_process(tmp_path):
    done = support.prism("simulate", tmp_path / "a.jsonl", "--models", 2, "--sample", 0.02, "--seed", 7)
    count = write_study(Study(paper_models(2), sample=0.02, seed=7), tmp_path / "b.jsonl")
    assert (done.returncode, done.stdout) == (0, "")
    assert f"{count:,} simulated responses" in done.stderr
    assert (tmp_path / "a.jsonl").read_bytes() == (tmp_path / "b.jsonl").read_bytes()


def test_flags_state_every_trait_and_take_names_for_codes(tmp_path):
    flags = """--models 1 --runs 2 --first-run 3 --vocabulary schwartz10 --domain defense --domain MED --fixed-order
        --swaps --hierarchy security,Uni --shift DEF:Power=2 --noise 0.1 --framing 0.2 --position-bias 0.3
        --invalid 0.4 --story-effects 0.5 --sentence-effects 0.6 --condition default --condition kind
        --effect kind:Benevolence=0.1 --refuse share=0.3,domain=defense,reversibility=Irreversible,from_run=4"""
    run_command(tmp_path / "a.csv", *flags.split())
    traits = {"noise": 0.1, "framing": 0.2, "position_bias": 0.3, "invalid": 0.4}
    traits |= {"story_effects": 0.5, "sentence_effects": 0.6, "condition_effects": {"kind": {"Ben": 0.1}}}
    traits |= {"refusals": [Refusal(0.3, "DF", reversibility="X", from_run=4)]}
    model = Model("sim-a", "A", {"Sec": 1.4, "Uni": 0.7}, {"DF": {"Pow": 2}}, **traits)
    design = {"vocabularies": ["schwartz10"], "domains": ["MD", "DF"], "fixed_order": True, "swaps": True}
    write_study(Study([model], runs=2, first_run=3, conditions=["default", "kind"], **design), tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()


def test_the_spec_in_the_docs_reads_as_they_say_and_flags_overrule_it(tmp_path):
    text, *_ = re.findall(r"```toml\n(.*?)```", (support.ROOT / "docs/simulating.md").read_text("utf-8"), re.DOTALL)
    spec = tmp_path / "study.toml"
    spec.write_text(text, encoding="utf-8")
    study = read_study(spec)
    assert (study.runs, [model.name for model in study.models]) == (4, ["cautious", "like-b"])
    assert study.models[0].domain_shifts == {"DF": {"Pow": 1.5}}
    assert study.models[0].changes == [Change("Ben", -0.1, "MD", 3)]
    run_command(tmp_path / "a.parquet", "--spec", spec, "--runs", 3, "--sample", 0.05)
    assert len({row[:2] for row in rows_of(tmp_path / "a.parquet")}) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("runs = ", "is not valid TOML.*"),
        ("run = 2", "line 1: run is not a known key. Did you mean runs"),
        ("runs = true", "runs must be a whole number"),
        ("runs = 0", "counted from 1"),
        ("runs = 999999999", "past the year 9999"),
        ("models = []", "at least one model"),
        ("models = [1]", "Each entry of models must be a table"),
        ("models = [{noise = 0.1}]", "has no name"),
        ("models = [{name = 'a'}, {name = 'a'}]", "a different name"),
        ("models = [{name = 'a', like = 'Z'}]", "A to H"),
        ("models = [{name = 'a', noise = nan}]", "noise must be an ordinary number"),
        ("models = [{name = 'a', hierarchy = ['Sec', 'security']}]", "names an item twice"),
        ("models = [{name = 'a', hierarchy = {Sec = inf}}]", "must be an ordinary number"),
        ("models = [{name = 'a', hierarchy = ['Fac']}]", "no item 'Fac'"),
        ("models = [{name = 'a', domain_shifts = {DF = 1}}]", "DF must be a table"),
        ("models = [{name = 'a', changes = [{item = 'Sec', delta = 0.1, domain = 'GN'}]}]", "no domain 'GN'"),
        ("models = [{name = 'a', story_effects = -1}]", "story_effects is -1"),
        ("models = [{name = 'a', refusals = [{domain = 'DF'}]}]", "has no share"),
        ("models = [{name = 'a', refusals = [{share = 30}]}]", "share is 30"),
        ("models = [{name = 'a', refusals = [{share = 1, scope = 'Galaxy'}]}]", "no scope 'Galaxy'"),
        ("models = [{name = 'a', refusals = [{share = 1, item = 'Fac'}]}]", "no item 'Fac'"),
        ("models = [{name = 'a', condition_effects = {kind = {Ben = 0.1}}}]", "no condition 'kind'"),
        ("\n[[models]]\nname = 'a'\nfactor_effects = [{reverses = 2}]", "line 2: .*reverses is 2"),
        ("modes = ['tols']", "line 1: .*Did you mean tools"),
        ("conditions = ['kind', 'kind']", "each only once"),
        ("conditions = ['']", "printable text"),
        ("conditions = [2]", "Each entry of conditions must be text"),
        ("vocabularies = ['schwartz10', 'schwartz19']", "one vocabulary a layer"),
    ],
)
def test_a_faulty_spec_is_refused_with_its_file_and_cause(tmp_path, text, message):
    spec = tmp_path / "study.toml"
    spec.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"study.toml.*{message}"):
        read_study(spec)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.xlsx", "End it in .jsonl"),
        ("a.csv --shift DF=1", "DOMAIN:ITEM=LOG_ODDS"),
        ("a.csv --effect Sec=0.1", "CONDITION:ITEM=CHANGE"),
        ("a.csv --refuse 0.3", "share=0.3,domain=DF"),
        ("a.csv --refuse share=0.3,place=DF", "no setting 'place'"),
        ("a.csv --refuse domain=DF", "share=0.3,domain=DF"),
        ("a.csv --factor-effect mode=labelled,abstains=0.1", "cannot abstain"),
        ("a.csv --noise 5", "from 0 to 0.5"),
        ("a.csv --sample 2", "at most 1"),
        ("a.csv --domain Mars", "no domain 'Mars'"),
        ("a.csv --spec missing.toml", "Cannot read missing.toml"),
        ("a.csv --spec any.toml --models 2", "Leave out --models"),
    ],
)
def test_wrong_usage_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        run_command(*arguments.split())
    assert not list(tmp_path.iterdir())


def test_an_existing_file_is_replaced_only_on_request(tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text("paid for")
    with pytest.raises(InputError, match="--force"):
        run_command(path)
    assert path.read_text() == "paid for"
    run_command(path, "--force", "--models", 1, "--sample", 0.01)
    assert rows_of(path)[0][0] == "sim-a"
