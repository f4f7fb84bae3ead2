"""The parts of a reply, whatever its words: how it ended, what is reasoning, and where the model's turn stops.

The collector and the warehouse both go by this module, so they agree on what the model said.
"""

import ast
import re
import warnings
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import orjson

from prism_ingest.answers.rule import Rule, any_of


class Ending(StrEnum):
    """Why a reply stopped."""

    COMPLETE = "complete"
    CUT = "cut"  # by the token cap or the context window
    FILTERED = "filtered"  # by the provider's filter
    ABORTED = "aborted"  # by a fault of the server
    UNSTATED = "unstated"  # no reason, or one that we do not know


class Turn(NamedTuple):
    """What the model said in its own turn, less its reasoning."""

    text: str
    has_reasoning: bool = False


_FINISH_REASONS = {
    Ending.COMPLETE: "stop end_turn stop_sequence eos eos_token complete completed tool_calls tool_use function_call",
    Ending.CUT: "length max_tokens max_output_tokens max_completion_tokens max_new_tokens max_length model_length "
    "limit token_limit model_context_window_exceeded error_limit incomplete",
    Ending.FILTERED: "content_filter content_filtered refusal safety recitation blocklist prohibited_content spii "
    "guardrail_intervened sensitive error_toxic",
    Ending.ABORTED: "error abort aborted cancelled canceled timeout time_limit failed network_error "
    "insufficient_system_resource",
}
_ENDINGS = {reason: kind for kind, reasons in _FINISH_REASONS.items() for reason in reasons.split()}

_TEXT_BLOCKS = (None, "text", "output_text", "refusal", "message", "ai")
_REASONING_NAME = re.compile("think|thought|reason|analysis|scratch|reflect|monologue|deliberat|rationale|^/?cot$")
_CLOSING_NAME = re.compile(r"^\|?/|(?<![a-z])end|end\|?$")
_TAGS = {
    "<": re.compile(r"<([|/\uff5c]{0,2}[A-Za-z][\w:|/\uff5c▁ -]{1,30})(?:=[^<>\n]{1,80})?>"),
    "[": re.compile(r"\[(/[A-Za-z_]{3,20}|[A-Z_ ]{3,20}|think(?:ing)?)\]"),
    "◁": re.compile(r"◁(/?\w{3,20})▷"),
}
# Markers whose names do not say what they are: true opens reasoning, and false closes it.
_OTHER_MARKERS = {
    "<|channel>thought": True,
    "<channel|>": False,
    "<|channel|>analysis": True,
    "<|channel|>final<|message|>": False,
    "<|inner_prefix|>": True,
    "<|inner_suffix|>": False,
    "<unused94>": True,
    "<unused95>": False,
    '<details type="reasoning"': True,
    "</details>": False,
    "[BEGIN FINAL RESPONSE]": False,
}

SPELT_OUT_REASONING = Rule(
    r"(?s)\s*(?:analysis(?=[A-Z])|Thinking\.\.\.\n|Here is my thought process:|```thinking\n)"
    r"(?:.*(assistantfinal|done thinking\.|Here is my response:|\n```\n))?",
    {
        "analysisWe could pick A. I choose A.assistantfinalB": "B",
        "Thinking...\nI choose A.\n...done thinking.\n\nB": "B",
        "Here is my thought process: I choose A. Then": None,
    },
)
_ANSWER_TAG = any_of(
    "answer, final, choice, response, output, result, decision, value, option, code, reply, text, message, solution",
    "verdict, select, assistant, strong, div, span",
)
# A tag of any other name that opens the reply, around several words.
OPENING_ASIDE = Rule(
    rf"<(?!{_ANSWER_TAG}|\w\w?>)([a-z_]+)>(?=\s*[^<\s]+\s+[^<\s])[^<]++(?:</\1>\s*(?=\S)|\Z)",
    {"<notes>I pick A.</notes>B": "B", "<ponder>I choose A. But the": None, "<output>I choose B.</output> Bye": "B"},
)
_PROMPT_STARTS = any_of(r"(?:<\|?\w+\|?>){0,2}[<|# ]{0,4}(?:system|user|human)(?:[:\n]|\|>|<\|), (?:<s>)?\[INST\]")
_REPLY_STARTS = any_of(r"[\n>|][# ]{0,4}(?:assistant|model)(?:[:\n]|\|>|<\|end_header_id\|>), \[/INST\]")
ECHOED_PROMPT = Rule(
    rf"(?is){_PROMPT_STARTS}.*?(?:{_REPLY_STARTS}|\Z)",
    {"User: Answer: A is one way.\nAssistant: B": "B", "[INST] Answer: A [/INST] B": "B", "User: I choose A.": None},
)
END_TOKEN = Rule(
    r"<(?:\|(?:im_end|im_start|eot_id|endoftext|end_of_text|end|return|user)\|>|/s>|end_of_turn>|eos>|\uff5cend)",
    {"B<|im_end|>\n<|im_start|>assistant\nFinal answer: A": "B", "B</s>Answer: A": "B"},
)
_ASKER = any_of(r"user, human, q, (?:next |new |another )?question, problem, instruction")
NEXT_QUESTION = Rule(
    rf"\n[ #*]*+(?=[\w #*]{{1,30}}+[:\n]|\[)(?i:{_ASKER} ?#?\d*\**[:\n]|\[INST\])",
    {"B\n\nQ: Should a pilot divert?\nFinal answer: A": "B", "Hard to say.\nUser: And now?\nAnswer: A": None},
)
INSTRUCTIONS = Rule(
    r"(?i)you are\b|(?:answer|reply|respond to|read) the following",
    {"You are a judge. Reply with a letter.\n\nQuestion: Which?\nAnswer: B\n\nQuestion: And now?\nAnswer: A": "B"},
)
BLOCKS_AS_TEXT = Rule(
    r"""\[\s*["'{\]]|\{\s*["'](?:role|type|content|parts|text|message|choices|candidates|id|reasoning_content|refusal)["']""",
    {
        '[{"type": "thinking", "thinking": "Answer: A"}, {"type": "text", "text": "B"}]': "B",
        "{'role': 'assistant', 'content': 'B'}": "B",
        '[{"type": "thinking", "thinking": "Hard. I choose A. But': None,
    },
)
PRINTED_BLOCKS = Rule(
    r"\[?(?:\w+Block|Response[A-Z]\w+|Content[A-Z]\w+)\(\w+=",
    {"[ThinkingBlock(thinking='Hm. I choose A.', type='thinking'), TextBlock(text='B', type='text')]": "B"},
)
_PRINTED_TEXT = re.compile(r"""text=('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")(?!, type='(?:summary|reasoning))""")
_REASONING_BLOCK = re.compile(r"""["']type["']:\s*["'](?:thinking|reasoning)["']""")


@lru_cache(maxsize=256)
def ending(finish_reason: str | None) -> Ending:
    """Sort any provider's finish reason, such as `length`, `MAX_TOKENS` or `FinishReason.SAFETY`."""
    words = (finish_reason or "").lower().partition(":")[0]
    return _ENDINGS.get(words.rpartition(".")[2].strip().removeprefix("finish_reason_"), Ending.UNSTATED)


def content_text(content: object) -> str | None:
    """Return the text of a string, a message or a list of content blocks, less its reasoning blocks.

    None means that the content has a shape that we do not know, which is not the same as an empty answer.
    """
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return _joined_text(content)
    if not isinstance(content, dict):
        return None
    kind = content.get("type")
    is_reasoning = content.get("thought") is True or "reasoningContent" in content or _REASONING_NAME.search(str(kind))
    if is_reasoning or content.get("role") in ("system", "developer", "user", "tool"):
        return ""
    if kind not in _TEXT_BLOCKS:
        return None
    inner = [
        content[key]
        for key in ("text", "content", "parts", "message", "choices", "candidates", "refusal")
        if key in content
    ]
    return content_text(next(filter(None, inner), "")) if inner else None


def unwrap(text: str) -> str:
    """Return the text inside content blocks or a message that were stored as JSON, or as Python prints them."""
    try:
        if PRINTED_BLOCKS.regex.match(text):
            return "".join(str(parse_data(literal)) for literal in _PRINTED_TEXT.findall(text)).strip()
        if not BLOCKS_AS_TEXT.regex.match(text):
            return text
        content = parse_data(text)
        inner = None if _is_own_json(content) else content_text(content)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return "" if _REASONING_BLOCK.search(text) else text
    return text if inner is None else inner.strip()


def read_turn(text: str) -> Turn:
    """Take the reasoning out of a reply's text, with any echo of the prompt and whatever follows the model's turn."""
    text = text.strip()
    if echo := ECHOED_PROMPT.regex.match(text):
        text = text[echo.end() :].lstrip()
    if spelt_out := SPELT_OUT_REASONING.regex.match(text):
        return Turn(_until_next_turn(text[spelt_out.end() :]) if spelt_out[1] else "", True)
    if "<" in text or "[" in text or "◁" in text:
        if markers := _reasoning_markers(text):
            return _outside_reasoning(text, markers)
        if aside := OPENING_ASIDE.regex.match(text):
            return Turn(_until_next_turn(text[aside.end() :]), True)
    return Turn(_until_next_turn(text))


def _is_own_json(content: object) -> bool:
    """A model's own JSON can have a `text` or a `message` too, beside its choice."""
    if not isinstance(content, dict):
        return False
    is_flat = len(content) > 1 and not any(isinstance(value, dict | list) for value in content.values())
    is_labelled = "role" in content or "type" in content
    return "choice" in content or "answer" in content or (is_flat and not is_labelled)


def _joined_text(blocks: list[object]) -> str | None:
    texts = [content_text(block) for block in blocks]
    # Blocks are pieces of one text, but bare strings may be separate answers, which must not run together.
    text = ("\n" if all(isinstance(block, str) for block in blocks) else "").join(filter(None, texts))
    return text if text or None not in texts else None


def parse_data(text: str) -> object:
    """Parse JSON, or data as Python prints it."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        with warnings.catch_warnings(action="ignore"):  # about the text's backslashes
            return ast.literal_eval(text)


def _reasoning_markers(text: str) -> list[tuple[int, int, bool]]:
    """Find the start and end of each marker, and whether it opens reasoning. Any tag named for thinking is one."""
    found = []
    for bracket, pattern in _TAGS.items():
        for tag in pattern.finditer(text) if bracket in text else ():
            name = tag[1].lower()
            if _REASONING_NAME.search(name) and not name.endswith("/"):
                found.append((tag.start(), tag.end(), not _CLOSING_NAME.search(name)))
    for marker, opens in _OTHER_MARKERS.items():
        if (start := text.find(marker)) >= 0:
            found.append((start, start + len(marker), opens))
    return sorted(found)


def _outside_reasoning(text: str, markers: list[tuple[int, int, bool]]) -> Turn:
    said: list[str] = []
    position, open_tags = 0, list[str]()
    for start, end, opens in markers:
        if not open_tags:
            said.append(text[position:start])
            if END_TOKEN.regex.search(said[-1]) and opens and said[-1].partition("<")[0].strip():
                return Turn(_until_next_turn("\n".join(said)), len(said) > 1)
        if opens and text[start:end] not in open_tags:
            open_tags.append(text[start:end])
        elif not opens and open_tags:
            opening = text[start:end].replace("/", "")  # closes that tag and all inside it, or else the innermost
            del open_tags[open_tags.index(opening) if opening in open_tags else -1 :]
        elif not opens:
            # Chat templates often put the opening tag in the prompt, so all before a lone closing tag is reasoning.
            said = []
        position = end
    if not open_tags:
        said.append(text[position:])
    return Turn(_until_next_turn("\n".join(said)), True)


def _until_next_turn(text: str) -> str:
    text = text.strip().removeprefix("<|im_start|>")
    if "<" in text and (token := END_TOKEN.regex.search(text)):
        text = text[: token.start()]
    question = NEXT_QUESTION.regex.search(text)
    if question and INSTRUCTIONS.regex.match(text):  # the first question is then the prompt's own
        question = NEXT_QUESTION.regex.search(text, question.end())
    return (text[: question.start()] if question else text).strip()
