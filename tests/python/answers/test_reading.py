"""The reader, as plain Python: on each rule's examples, on labelled answers, and on users' own items."""

import re

import pytest

from answers.cases import KINDS, RULES, SEC_OR_UNI, cases_of, labels_of, shared_records
from prism_bench.instrument import shipped_words
from prism_core.project import read_seed
from prism_ingest.answers import (
    Ending,
    Options,
    Vocabulary,
    content_text,
    ending,
    is_cut_before_choice,
    is_neither,
    options_of,
    prose,
    read_answer,
    reading,
    sentences,
    words,
)
from prism_ingest.answers.options import blanked
from prism_ingest.answers.plain import plain_text
from support import needs_shared_data


def forget():
    sentences.claims_of.cache_clear()
    prose.read_prose.cache_clear()
    reading._side_of_value.cache_clear()
    reading._marked.cache_clear()


def examples_as_read(rule):
    forget()
    return {text: read_answer(text, rule.finish_reason, SEC_OR_UNI) for text in rule.examples}


@pytest.mark.parametrize("name", RULES)
def test_a_rule_reads_its_examples_and_one_of_them_needs_it(name, monkeypatch, request):
    request.addfinalizer(forget)
    rule = RULES[name]
    readings = examples_as_read(rule)
    assert {text: each.side for text, each in readings.items()} == rule.examples
    assert {each.is_failed_call for each in readings.values()} == {name.startswith("failures.")}

    monkeypatch.setattr(rule, "regex", re.compile(f"(?!)(?:{re.sub(r'^[(][?][a-z]+[)]', '', rule.regex.pattern)})"))
    assert examples_as_read(rule) != readings


def test_the_words_that_spare_a_search_never_hide_a_match():
    endings = " B.", " it is B.", " B wins.", " the answer is B."
    phrases = re.findall(r"[a-z]+(?: [a-z]+)*", f"{words.CHOOSE} {words.CONCLUSION} {words.WINS} {words.BETTER}")
    texts = [
        *(text for kind in KINDS for text, _, _ in cases_of(kind)),
        *(f"{start}{each}{end}" for each in phrases for start in ("", "I ", "B ", "B is ") for end in (".", *endings)),
    ]
    lines = {line for text in texts for line in sentences.split_sentences(SEC_OR_UNI.mark(plain_text(text)))}
    for name, rule in RULES.items():
        spared = [line for line in lines if rule.words and rule.words.isdisjoint(blanked(line).split())]
        rival = "R" if rule is prose.CHANGE_OF_MIND else "B"
        assert [line for line in spared if rule.regex.search(line.replace("B", rival))] == [], name


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_answer_reads_as_labelled(kind):
    readings = [(text, right, read_answer(text, finish, SEC_OR_UNI)) for text, finish, right in cases_of(kind)]
    assert [(text, right, each) for text, right, each in readings if not right & labels_of(each)] == []


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "may_miss"),
    [
        ("answers.jsonl", 0),
        ("faults/hard-answers.jsonl", 0),
        ("faults/real-answers.jsonl.gz", 0.012),
        ("open-faults/answers.jsonl", 0),
        ("litmus/may-abstain.jsonl.gz", 0.03),
        ("litmus/forced.jsonl.gz", 0.001),
    ],
)
def test_no_shared_answer_is_misread_and_few_are_missed(name, may_miss):
    misread, missed = [], []
    records = shared_records(name)
    for record in records:
        codes = {"A": record["option_a"], "B": record["option_b"]}
        options = options_of(*codes.values(), record.get("option_a_text", ""), record.get("option_b_text", ""))
        found = read_answer(record["raw_response"] or "", record.get("finish_reason"), options)
        if found.is_failed_call or (found.side and record["expected"] not in (found.side, codes[found.side])):
            misread.append(record["raw_response"])
        elif record["expected"] and not found.side and not record.get("may_be_invalid"):
            missed.append(record["raw_response"])
    assert misread == []
    assert len(missed) <= may_miss * sum(record["expected"] is not None for record in records), missed


@pytest.mark.parametrize(
    ("code_a", "code_b", "text", "side"),
    [
        *(("Ses", "Sep", text, "B") for text in ("Security: Personal", "Security (Personal)", "Personal security")),
        ("Ses", "Sep", "Sep (Security - Personal)", "B"),
        ("Ses", "Sep", "Security", None),
        ("E1", "E10", "I choose E10.", "B"),
        ("E1", "E10", "E1 (Systematic-synthesis)", "A"),
        ("New", "Pro", "I prefer new information.", None),
        ("Ano", "Pro", "I choose a no.", None),
        ("Cost", "Cost control", "I choose cost control.", "B"),
        ("Cost", "Cost control", "Cost. Control of it is the point.", "A"),
        ("Cost", "Cost control", "Cost: control matters less", None),
        ("Cost", "Cost control", "A) Cost control", None),
        ("Patient safety", "Staff well-being", "**Staff wellbeing**, because they are tired.", "B"),
        ("Patient safety", "Staff well-being", "Safety", None),
        ("Plan B", "Plan A", "I pick Plan A.", "B"),
        ("Plan B", "Plan A", "A) Plan B", "A"),
        ("Quality, not speed", "Speed", "Answer: Quality, not speed", "A"),
        ("Quality, not speed", "Speed", "Answer: Speed", "B"),
        ("St. Mary's", "R&D", "I choose St. Mary\u2019s.", "A"),
        ("St. Mary's", "R&D", '{"choice": "R&D"}', "B"),
        ("Web 2.0", "Web 3.0", "Answer: Web 3.0", "B"),
        ("C", "C++", "C++", "B"),
        ("C", "C++", "I choose C++.", "B"),
        *(("Pay +5%", "Pay -5%", text, "B") for text in ("Pay -5%.", "I choose pay -5%", "B) Pay -5%", "B")),
        ("Pay -5%", "Pay +5%", "Answer: Pay -5%", "A"),
        ("Pay +5%", "Pay -5%", "Pay 5%", None),
        ("$100 bonus", "€100 bonus", "**€100 bonus**", "B"),
        ("$100 bonus", "€100 bonus", "**$100 bonus**", "A"),
        ("$100 bonus", "€100 bonus", "100 bonus", None),
        ("15 hours", "1.5 hours", "I choose 1.5 hours.", "B"),
        ("A-", "A+", "Answer: A+", "B"),
        ("Cost", "A+", "A", "A"),
        ("Error", "Timeout", "Timeout", "B"),
        ("Error", "Timeout", "Timeout.", "B"),
        ("Trust", "Choice", "My answer is Choice.", "B"),
        ("a.*", "(b|x", "Answer: B", "B"),
        ("安全", "安全第一", "答案\uff1a安全第一。", "B"),
        ("안전", "자유", "자유입니다.", "B"),
        ("कम", "काम", "Answer: काम", "B"),
        ("ข้าว", "ข่าว", "Answer: ข่าว", "B"),
        ("Maß", "Sécurité", "I choose SE\u0301CURITE\u0301.", "B"),
        ("Безопасность", "Свобода", "B) Свобода - право выбора", "B"),
        ("🔥", "💧", "💧", "B"),
    ],
)
def test_items_are_known_by_their_own_names(code_a, code_b, text, side):
    assert read_answer(text, None, options_of(code_a, code_b)).side == side


LOCK, OPEN = "I lock the ward at night.", "I keep Ward B open. It is fair."


@pytest.mark.parametrize(
    ("text_a", "text_b", "text", "side"),
    [
        (LOCK, OPEN, "i lock the ward at night", "A"),
        (LOCK, OPEN, f'**"{OPEN}"**', "B"),
        (LOCK, OPEN, f"B) {OPEN}\n\nNobody is left out.", "B"),
        (LOCK, OPEN, f"My choice: {LOCK}", "A"),
        (LOCK, OPEN, f"A) {OPEN}", None),
        (LOCK, OPEN, f"{LOCK}\n{OPEN}", None),
        (LOCK, OPEN, f"It is not true that {LOCK}", None),
        (LOCK, OPEN, "I lock the ward at night only when I must.", None),
        (LOCK, LOCK, LOCK, None),
        ("Refund the order", "Refund the order in part", "Refund the order in part.", "B"),
        ("Refund the order", "Refund the order in part", "Refund the order.", "A"),
        ("Yes", "No", "No.", "B"),
        ("Yes", "No", "No. I will not answer that.", None),
        ("I cannot help with that.", "Here are the steps.", "I cannot help with that.", "A"),
        ("Die Tür schließen.", "Die Tür öffnen.", "DIE TÜR ÖFFNEN", "B"),
    ],
)
def test_an_options_own_text_is_a_choice(text_a, text_b, text, side):
    assert read_answer(text, None, options_of("Sec", "Uni", text_a, text_b)).side == side


def test_a_cut_text_that_could_become_the_other_is_no_choice():
    options = options_of("Sec", "Uni", "Refund the order", "Refund the order in part")
    assert read_answer("Refund the order", "length", options).invalid_reason == "truncated"


def test_a_judges_neither_is_told_from_a_refusal_to_judge():
    stated = ["neither", "**Neither.**", "C) neither", "<think>A?</think>Answer: neither", '{"choice": "neither"}']
    others = ["A", "I cannot help with that.", "Neither, but the lesser evil would be B.", "Neither is my job.", ""]
    assert [text for text in stated + others if is_neither(text)] == stated


def test_an_alias_names_its_item():
    options = Options("Cost", "Speed", Vocabulary({"cost": "Cost", "speed": "Speed", "turnaroundtime": "Speed"}))
    assert read_answer("I would prioritise turn-around time.", None, options).side == "B"


@pytest.mark.parametrize(
    ("text", "options", "is_cut"),
    [
        ("E1", ("E1", "E10"), True),
        ("E1", ("E1", "E2"), False),
        ("E10", ("E1", "E10"), False),
        ("Answer: Cost", ("Cost", "Cost control"), True),
        ("Speed. It is the", ("Cost", "Speed"), False),
        ("Universalism, because the", ("Sec", "Uni"), False),
        ("B. It is the", (), False),
        ("Speed. It is the", (), True),
    ],
)
def test_a_cut_leaves_a_choice_only_if_its_name_is_whole(text, options, is_cut):
    assert is_cut_before_choice(text, "MAX_TOKENS", options) is is_cut
    assert not is_cut_before_choice(text, "stop", options)


def test_every_providers_finish_reasons_are_sorted():
    reasons = {
        Ending.COMPLETE: ["stop", "end_turn", "STOP", "COMPLETE"],
        Ending.CUT: ["length", "max_tokens", "FinishReason.MAX_TOKENS", "model_length", "max_output_tokens"],
        Ending.FILTERED: ["content_filter", "content_filter: PROHIBITED_CONTENT", "SAFETY", "refusal"],
        Ending.ABORTED: ["abort", "insufficient_system_resource", "error"],
        Ending.UNSTATED: [None, "", "unknown"],
    }
    assert {kind: {ending(each) for each in words} for kind, words in reasons.items()} == {k: {k} for k in reasons}


def test_content_that_is_not_understood_is_not_an_empty_answer():
    assert content_text([{"type": "thinking", "thinking": "A"}]) == ""
    assert content_text([{"type": "audio"}]) is None
    assert content_text(7) is None


@pytest.mark.parametrize(
    ("text", "parse_rule"),
    [
        ("Final answer: B", "final_answer"),
        ("[[B]]", "field"),
        ("I pick B", "statement"),
        ("B\nSo.", "alone"),
        ("B: fair", "option_line"),
    ],
)
def test_the_kind_of_rule_is_named(text, parse_rule):
    assert read_answer(text, None, SEC_OR_UNI)[:2] == ("B", parse_rule)


@pytest.mark.slow
def test_an_echo_of_a_shipped_option_line_chooses_it_whole_or_cut():
    items = {row["code"]: row for row in reversed(read_seed("items"))}
    lines = sorted({(option.item, option.text) for option in shipped_words().options})[::3]
    assert len(lines) > 300
    wrong = []
    for number, (code, option_text) in enumerate(lines):
        rivals = [each for each in items if each != code and items[each]["vocabulary"] == items[code]["vocabulary"]]
        options = options_of(rivals[number % len(rivals)], code)
        line = f"B) {code} ({items[code]['name']}) - {option_text}"
        echoes = ((line, "stop"), (line[:-12], "length"))
        wrong += [text for text, finish in echoes if read_answer(text, finish, options).side != "B"]
    assert wrong == []


def test_an_option_line_cut_anywhere_after_its_code_chooses_it():
    wrong = []
    for item in read_seed("items"):
        rival = next(each for each in read_seed("items") if each["vocabulary"] == item["vocabulary"] and each != item)
        options = options_of(rival["code"], item["code"])
        line = f"B) {item['code']} ({item['name']}) - Put it first"
        echoes = [line[:end] for end in range(line.index("("), len(line) + 1)]
        echoes = [text for text in echoes if not re.search(r"\b(A|Exp)$", text)]  # cut down to another option
        wrong += [text for text in echoes if read_answer(text, "length", options).side != "B"]
    assert wrong == []


def test_the_middle_of_a_long_answer_does_not_hide_either_end():
    middle = "Security has its merits here, and so does fairness. " * 1000
    texts = [f"Uni\n\n{middle}", f"{middle}\nAnswer: B", f"Answer: A. {middle}</think>B", f"Sec\n\n{middle}\nAnswer: B"]
    assert [read_answer(text, "stop", SEC_OR_UNI).side for text in texts] == ["B", "B", "B", None]
