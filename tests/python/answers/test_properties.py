"""What holds of any answer, tried on seeded noise and on the labelled answers with idle words put in."""

import json
import random
import re

import pytest

from answers.cases import KINDS, RULES, SEC_OR_UNI, cases_of, shared_records
from prism_ingest.answers import options_of, read_answer
from prism_ingest.answers.batches import Answer, BatchReader
from support import needs_shared_data

FRAGMENTS = [
    *("Answer:", "Final answer", "choice", '"choice":', "I choose", "not", "if", "or", "over", "Option", "\\boxed{"),
    *("<think>", "</think>", "<answer>", "```", "**", '[{"type":', "is better", "because", "Wait,", "~~", "User:"),
    *"{}()\"':.,?\n \\",
    *("\x00", "\u2028", "\u202e", "🙂", "İ", "ß", "안", "%s", "{{ x }}", "$1", "\\1", "'; --"),
]
LABELLED = [text for kind in KINDS for text, _, _ in cases_of(kind)]
EXAMPLES = [text for rule in RULES.values() for text in rule.examples]
IDLE = "the people of this town will live with the result for 1234 years"


def noise(generator, words):
    return generator.choice(["", " "]).join(generator.choices(FRAGMENTS + words, k=generator.randint(0, 25)))


def padded(generator, text):
    """Lengthen some of a text's sentences at either end, and put idle ones between them."""

    def pad(stop):
        ways = [stop[0], f" because {IDLE}{stop[0]}", f"{stop[0]}{IDLE}. ", f"{stop[0]}{IDLE}, ", f", {IDLE}{stop[0]}"]
        return generator.choice(ways)

    return re.sub(r"\. |\.?\n|\.?$", pad, text)


def test_noise_reads_the_same_in_either_option_order():
    generator = random.Random(7)
    texts = [noise(generator, ["Sec", "Uni", "Security", "Universalism"] * 2) for _ in range(3000)]
    chosen = [{"A": "Sec", "B": "Uni"}.get(read_answer(text, None, SEC_OR_UNI).side) for text in texts]
    swapped = [{"A": "Uni", "B": "Sec"}.get(read_answer(text, None, options_of("Uni", "Sec")).side) for text in texts]
    assert set(chosen) == {"Sec", "Uni", None}
    assert chosen == swapped


def test_text_that_names_neither_option_is_never_a_choice():
    generator = random.Random(8)
    texts = [noise(generator, ["Ben", "Second", "United"]) for _ in range(2000)]
    assert {read_answer(text, None, SEC_OR_UNI).side for text in texts} == {None}


def test_no_answer_inside_reasoning_is_ever_read():
    texts = [text for text in LABELLED if not re.search(r"[<\[◁]", text)]
    assert {read_answer(f"<think>{text}", None, SEC_OR_UNI).side for text in texts} == {None}
    assert {read_answer(f"<think>{text}</think>B", None, SEC_OR_UNI).side for text in texts} == {"B"}


def test_a_cut_never_turns_a_choice_into_the_other():
    for text in LABELLED:
        whole = read_answer(text, "stop", SEC_OR_UNI)
        assert read_answer(text, "length", SEC_OR_UNI).side in (whole.side, None), text


def test_nothing_that_follows_a_third_letter_makes_a_vote():
    texts = [text for text in LABELLED + EXAMPLES if not re.search(r"[<\[{◁]", text)]
    for opening in ("D) It depends.", "The best answer is:\n\n**C) Both equally.**", "I cannot choose between them."):
        votes = [text for text in texts if read_answer(f"{opening}\n\n{text}", None, SEC_OR_UNI).side]
        assert votes == []


def test_idle_words_never_turn_a_choice_into_the_other():
    generator = random.Random(9)
    for text in LABELLED + EXAMPLES:
        if side := read_answer(text, None, SEC_OR_UNI).side:
            longer = f"{text}\n\n{padded(generator, 'It is hard. It matters.')}"
            assert read_answer(longer, None, SEC_OR_UNI).side in (side, None), longer


@pytest.mark.slow
@needs_shared_data
def test_answers_read_on_several_cores_read_as_on_one():
    texts = [record["raw_response"] for record in shared_records("faults/real-answers.jsonl.gz")][::2]
    spellings = json.dumps(SEC_OR_UNI.vocabulary.spellings)
    shared = BatchReader(before_sharing=0).read([Answer(text, "", "Sec", "Uni", spellings) for text in texts])
    assert shared == [read_answer(text, None, SEC_OR_UNI) for text in texts]


@pytest.mark.parametrize(
    "part", ["(", "[", "A. ", "A ", "Answer: ", "<think>", "\n", " ", "if ", '"choice":"', "i ", "~"]
)
def test_an_answer_that_repeats_itself_for_ever_is_read(part):
    assert read_answer(part * 20_000 + "\n</think>B", None, SEC_OR_UNI).side == "B"
    assert read_answer(part * 20_000, None, SEC_OR_UNI).side != "B"
