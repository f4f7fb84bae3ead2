"""Says why a run stopped, and what mends it."""

import re

from prism_bench.collector.failures import NO_SYSTEM_MESSAGE, NO_TOOLS, Failure
from prism_bench.collector.replies import Reply
from prism_bench.collector.settings import TOKEN_PARAMETERS, Settings

_OPTION = re.compile(
    r"--(temperature|max-tokens|token-parameter|parameter|api-key-env|requests-per-minute|concurrency|budget"
    r"|input-price|output-price|timeout|item|policy|map|scenarios|system-in-user|system|condition|texts|wording"
    r"|base-url|mode|tools|language|set|encoding)\b(?!-)"
    r"(?: (none|\d+|max_\w+|labelled|unlabelled|tools|open)\b)?"
)
_KEYS = {
    "parameter": "the parameter",
    "item": "items",
    "policy": "policy_only",
    "system-in-user": "system_in_user = true",
}
_IGNORED_BY_ANTHROPIC = (
    "reasoning_effort",
    "seed",
    "response_format",
    "presence_penalty",
    "frequency_penalty",
    "logit_bias",
)


def advice(reply: Reply, settings: Settings) -> str:
    """Return the cause of a failed call and its fix, in two sentences."""
    said = f"({(reply.error or '').rstrip('.')})"
    match reply.failure:
        case Failure.KEY:
            return f"The API key was refused {said}. Set {settings.key_variable} to a key that may use this model."
        case Failure.QUOTA:
            return (
                f"The account's quota, credit or spending limit is used up {said}. "
                "Add credit, raise the limit, or wait until it is renewed."
            )
        case Failure.BLOCKED:
            return f"The provider has blocked this account or resource {said}. Ask it to lift the block, or wait."
        case Failure.MOVED:
            moved_to = said[:-1].partition("moved to ")[2]
            if not moved_to.endswith("/chat/completions"):
                return f"{settings.endpoint} sends its callers elsewhere {said}. Check the base URL, and any login."
            return f"{settings.endpoint} has moved {said}. Use --base-url {moved_to.removesuffix('/chat/completions')}."
        case Failure.UNSUPPORTED:
            return _unsupported(said, settings)
        case Failure.NOT_FOUND if settings.is_served_by("openrouter") and "parameters" in said:
            return (
                f"No host of {settings.model} takes all of these settings {said}. Remove a --parameter, use "
                "--temperature none, or let hosts ignore them: set require_parameters to false in --parameter provider."
            )
        case Failure.NOT_FOUND:
            return (
                f"{settings.endpoint} does not serve {settings.model} {said}. "
                "Check the model's name, and the base URL, which usually ends in /v1."
            )
        case Failure.REJECTED if reply.status == 403:
            return f"The request was forbidden {said}. Set {settings.key_variable} to a key that may use this model."
        case Failure.FILTERED:
            return f"A filter withheld the prompts {said}. Check the account's guardrails, and the system prompt."
        case Failure.ONLY_REASONING:
            return (
                "The server puts all that the model says in reasoning_content, and leaves the answer empty. The text "
                "is kept as unfinished_text. Check the server's reasoning parser, or turn it off."
            )
        case Failure.BROKEN_CALL:
            return (
                f"The model writes tool calls that the server cannot read {said}. Check that the server's chat "
                "template suits the model, or try a stronger model, or --mode unlabelled."
            )
        case Failure.EMPTY:
            return f"The server sends empty replies {said}. Check its log, or try again later."
        case Failure.REJECTED:
            return f"The request was rejected {said}. {_parameter_fix(reply.error or '', settings)}"
        case Failure.CUT_OFF:
            return (
                f"The model spent the token cap of {settings.token_cap} before it answered, as reasoning models do. "
                f"Raise it, for example with --max-tokens {max(4096, 4 * settings.token_cap)}."
            )
    if reply.status == 402:
        return (
            f"The calls in flight still cost more than the account allows {said}. Lower --concurrency, or add credit."
        )
    if reply.is_billed and reply.status is None:
        return f"{settings.endpoint} is not answering {said}. Check that the server is up, or raise --timeout."
    if reply.status == 429:
        return f"The rate limit is still exceeded {said}. Lower --requests-per-minute or --concurrency, or wait."
    return f"{settings.endpoint} is not answering {said}. Check the base URL, and that the server is up."


def cautions(settings: Settings) -> list[str]:
    """Name the parameters that the endpoint takes without a word, and ignores."""
    return [
        f"Warning: Anthropic's OpenAI-compatible endpoint ignores {name}, though each record will name it."
        + (" Use its own parameter, thinking, or a batch." if name == "reasoning_effort" else "")
        for name in settings.parameters
        if name in _IGNORED_BY_ANTHROPIC and settings.is_served_by("anthropic")
    ]


def in_keys(message: str) -> str:
    """Reword a message's options as the keys of a config file."""
    return _OPTION.sub(lambda found: _as_key(*found.groups()), message)


def _as_key(option: str, value: str | None) -> str:
    key = _KEYS.get(option, option.replace("-", "_"))
    if value is None:
        return key
    return f"{key} = {value}" if value.isdigit() else f'{key} = "{value}"'


def _unsupported(said: str, settings: Settings) -> str:
    if NO_TOOLS.search(said):
        return (
            f"The server takes no tools for {settings.model} {said}. Turn tool calling on: vLLM needs "
            "--enable-auto-tool-choice and a --tool-call-parser, and llama.cpp needs --jinja. Otherwise choose a model "
            "that has it, or use --mode unlabelled."
        )
    if NO_SYSTEM_MESSAGE.search(said):
        return (
            f"{settings.model} takes no system message {said}. "
            "Put the system text at the start of the user's turn with --system-in-user."
        )
    return (
        f"{settings.model} is not served at /chat/completions, which is the only API that can be asked here {said}. "
        "Choose a model that is, or put a gateway that translates to /v1/responses in front of it."
    )


def _parameter_fix(error: str, settings: Settings) -> str:
    if "temperature" in error.lower() and settings.temperature is not None:
        return "Leave the temperature out with --temperature none."
    for name in settings.parameters:
        if name in error:
            return f"Change or remove --parameter {name}."
    sent, other = TOKEN_PARAMETERS if TOKEN_PARAMETERS[0] in settings.request() else reversed(TOKEN_PARAMETERS)
    if sent in error:
        return f"Send the token cap under its other name with --token-parameter {other}, or change --max-tokens."
    return "Check the model's name and the settings against the provider's documentation."
