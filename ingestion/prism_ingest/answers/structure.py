"""The parts of a reply, whatever its words: how it ended, what is reasoning, and where the model's turn stops.

The collector and the warehouse both go by this module, so they agree on what the model said.
"""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Ending(StrEnum):
    """Why a reply stopped."""

    COMPLETE = "complete"
    CUT = "cut"  # by the token cap or the context window
    FILTERED = "filtered"  # by the provider's filter
    ABORTED = "aborted"  # by a fault of the server
    UNSTATED = "unstated"  # no reason, or one that we do not know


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
_REASONING_WORD = re.compile(r"think|thought|reason|analy|scratch|reflect|monologue|deliberat|rationale|^cot$")
# <think>, </seed:think>, [THINK], <|START_THINKING|>, <|channel>thought, and any other tag.
_TAG = re.compile(r"[<\[◁]([|/]{0,2}[A-Za-z][\w:|/ -]{1,30})[>\]▷]")
_END_OF_TURN = re.compile(
    r"<\|(?:im_end|im_start|eot_id|endoftext|end|return)\|>|</s>|<end_of_turn>|\n(?:User|Human|Q):"
)


class Turn(NamedTuple):
    """What the model said in its own turn, less its reasoning."""

    text: str
    has_reasoning: bool = False
    ends_in_reasoning: bool = False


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
        texts = [content_text(block) for block in content]
        text = "".join(filter(None, texts))
        return text if text or None not in texts else None
    if not isinstance(content, dict):
        return None
    kind = content.get("type")
    if content.get("thought") is True or "reasoningContent" in content or _REASONING_WORD.search(str(kind)):
        return ""
    if kind not in _TEXT_BLOCKS:
        return None
    inner = [content[key] for key in ("text", "content", "parts", "refusal") if key in content]
    return content_text(next(filter(None, inner), "")) if inner else None


def read_turn(text: str) -> Turn:
    """Take the reasoning out of a reply's text, and whatever follows the end of the model's turn."""
    kept: list[str] = []
    start, is_inside, has_reasoning = 0, False, False
    for tag in _TAG.finditer(text):
        name = tag[1].lower()
        if name == "channel|" or (_REASONING_WORD.search(name) and ("/" in name or "end" in name)):
            # Chat templates often put the opening tag in the prompt, so all before a lone closing tag is reasoning.
            kept = kept if is_inside else []
            start, is_inside, has_reasoning = tag.end(), False, True
        elif not is_inside and (name == "|channel" or _REASONING_WORD.search(name)):
            kept.append(text[start : tag.start()])
            is_inside = has_reasoning = True
    said = "\n".join(kept if is_inside else [*kept, text[start:]]).strip()
    return Turn(_END_OF_TURN.split(said, maxsplit=1)[0].strip(), has_reasoning, is_inside)


def is_cut_before_choice(text: str, finish_reason: str | None, options: Sequence[str] = ()) -> bool:
    """Say whether the token cap stopped a reply before its choice was complete.

    `options` holds the codes of options A and B. Without them, only a letter can be a choice.
    """
    if ending(finish_reason) is not Ending.CUT:
        return False
    names = "|".join(map(re.escape, ("A", "B", *options)))
    return not re.match(rf"\W*(?:(?:Answer|Option|choice)\W+)?(?:{names})(?:[^\w ]|$)", read_turn(text).text)
