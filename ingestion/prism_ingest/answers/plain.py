"""Takes the markup out of an answer, and writes its letters, quotes and line ends in one way."""

import re
import unicodedata

from prism_core.spellings import fold_case
from prism_ingest.answers.rule import Rewrite, Rule, rewritten

_UNSPACED_SCRIPT = r"[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]"
_SAME_CHARACTERS = (
    dict.fromkeys("\u201c\u201d\u201e«»「」『』", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u2028\u2029\x85", "\n")
    | dict.fromkeys("\u2014\u2013", " - ")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff\ufe0f✅✔✓👉", "")
    | {"。": ". ", "।": ". ", "、": ", ", "【": "[", "】": "]", "•": "-", "→": ":", "\u2011": "-"}
)
_HAS_ANOTHER_FORM = re.compile(f"[{''.join(_SAME_CHARACTERS)}]")  # much faster than str.translate on a long text

SCRIPT_CHANGE = Rewrite(
    rf"(?<=[A-Za-z0-9])(?={_UNSPACED_SCRIPT})|(?<={_UNSPACED_SCRIPT})(?=[A-Za-z0-9])", " ", "", {"我选择B": "B"}
)
COPULA = Rewrite(
    r" ?(?:입니다|です|[을를] 선택(?:합니다|하겠습니다)|を選びます|を選択します|ครับ|ค่ะ)(?=\W|$)",
    "",
    "",
    {"Uni입니다.": "B"},
)

# Cyrillic, Greek and Arabic forms of A and B, where they stand alone. Within a sentence they are words.
_OTHER_LETTERS = dict.fromkeys("\u0410\u0391\u0623", "A") | dict.fromkeys("\u0411\u0412\u0392\u0628", "B")
OTHER_LETTER = Rule(
    rf"(?<![\w.])(?<!\w\. )[{''.join(_OTHER_LETTERS)}](?=[)*]|\.? *(?:\n|$))",
    {"\u0410": "A", "\u0392)": "B", "\u0410 \u0447\u0442\u043e?": None},
)
STRAY_MARK = Rule(r"[\s:;,.=?}\])\u200c\u200d]+", {": Uni": "B", "}Security": "A"})

LINE_END = Rewrite(r"\r\n?|\\n(?![a-z])", "\n", "\r\\", {"Both have merit\rB": "B", r"B\n": "B"})
STRUCK_OUT = Rewrite(r"~~[^~]*~~|<del>[^<]*</del>", "", "~<", {"~~Sec~~ Uni": "B", "<del>Sec</del>": None})
TICK_BOX = Rewrite(r"\[ \][^\n\[]*|\[[xX]\]", "", "[", {"[ ] Sec\n[x] Uni": "B"})
TAG = Rewrite(r"<\|\w+\|>|</?[a-z]\w{0,20}(?<!<[ab]) ?/?>|<b>(?=.)", "", "<", {"<p><b>Uni</b></p>": "B"})
LATEX = Rewrite(r"\\(?:text|math)[a-z]{0,2}\{([^{}]*)\}|\\[()\[\]]", r"\1", "\\", {r"Answer: \(\textbf{B}\)": "B"})
MATH = Rewrite(r"\$(?!\d)", "", "$", {"Answer: $B$": "B"})
CODE = Rewrite(r"`(?:``[a-z]*\n)?", "", "`", {"```text\nB\n```": "B"})
EMPHASIS = Rewrite(r"\*\**(?<!\n\*(?= ))", "", "*", {"**Uni**": "B"})
UNDERSCORE = Rewrite(r"_+", " ", "_", {"FINAL_ANSWER: __B__": "B"})
HEADING = Rewrite(r"(?m)^[ \t]*[#>]+", "", "#>", {"## Answer\n> B": "B"})
BULLET = Rewrite(r"\n[ \t]*(?:[*+-]|\d\d?[.)]) +", "\n- ", "\n", {"What matters\n1. Cost\n2. Security": None})

REWRITES = (LINE_END, STRUCK_OUT, TICK_BOX, TAG, LATEX, MATH, CODE, EMPHASIS, UNDERSCORE, HEADING, BULLET)


def plain_text(text: str) -> str:
    """Only ASCII keeps its case, which tells option A from the article."""
    text = rewritten(text if text.isascii() else _plain_letters(text), REWRITES)
    while "  " in text:
        text = text.replace("  ", " ")
    stray = STRAY_MARK.regex.match(text)
    return text[stray.end() if stray else 0 :].replace("\t", " ").strip()


def _plain_letters(text: str) -> str:
    text = _HAS_ANOTHER_FORM.sub(lambda found: _SAME_CHARACTERS[found[0]], unicodedata.normalize("NFKC", text))
    if text.isascii():
        return text
    text = OTHER_LETTER.regex.sub(lambda found: _OTHER_LETTERS[found[0]], text)
    text = rewritten(text, (COPULA, SCRIPT_CHANGE))
    return text.translate({ord(each): fold_case(each) for each in set(text) if not each.isascii()})
