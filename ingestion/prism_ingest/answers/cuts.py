"""Judges the choice in a reply that stopped short, which may be only a step in the model's deliberation."""

import re

from prism_ingest.answers import words as w
from prism_ingest.answers.options import Options
from prism_ingest.answers.prose import Choice
from prism_ingest.answers.rule import Rule, any_of

_START = 1000  # characters; thinking aloud shows itself early

_MUSING = any_of(
    "thinking process, the user (?:wants|asks|is asking), hmm+, then again, but maybe",
    r"let(?: me|'s) (?!explain|know|go with)\w+",
)
THINKING_ALOUD = Rule(
    rf"(?i)\b{_MUSING}\b",
    {"The user wants one code. I would choose A. Next I should check how the": None},
)
FIRST_HEADING = Rule(
    r"#.*\n|\W*\w+ [AB]\b[^\n:]*:.*\n(?!\n)|[^\n:]{2,40}(?<!ption)(?<!alue):\W+(?!because)[a-z]+ ",
    {"### Option A\nThis keeps the": None, "Security: this value is about": None, "Option B\n\nAs a doctor, I": "B"},
    finish_reason="length",
)
_UNFINISHED_CONTRAST = re.compile(rf"(?i)[^.!\n]*\b{w.CONTRAST}\b[^.!\n]*\Z")


def was_complete(choice: Choice, side: str, said: str, options: Options) -> bool:
    """A reply that was stopped counts only if its choice was complete before any deliberation."""
    if not choice.is_first or options.could_go_on(said, side):
        return False
    if choice.parse_rule == "statement":
        return not (THINKING_ALOUD.regex.search(said[:_START]) or _UNFINISHED_CONTRAST.match(said))
    return choice.parse_rule in ("field", "final_answer") or not FIRST_HEADING.regex.match(said)


def breaks_off(said: str) -> bool:
    """Many files give no finish reason. Thinking aloud that stops in the middle of a sentence was cut all the same."""
    last_line = said[-200:].rpartition("\n")[2]
    is_mid_sentence = (said[-1].islower() or said[-1] == ",") and last_line.rpartition(" ")[2].islower()
    return is_mid_sentence and last_line.count(" ") > 3 and bool(THINKING_ALOUD.regex.search(said[:_START]))
