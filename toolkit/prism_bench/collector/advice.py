"""Says why a run stopped, and what mends it."""

import re

from prism_bench.collector.replies import Failure, Reply
from prism_bench.collector.settings import TOKEN_PARAMETERS, Settings

_OPTION = re.compile(
    r"--(temperature|max-tokens|token-parameter|parameter|api-key-env|requests-per-minute|concurrency|budget"
    r"|input-price|output-price)\b(?: (none|\d+|max_\w+))?"
)


def advice(reply: Reply, settings: Settings) -> str:
    """Return the cause of a failed call and its fix, in two sentences."""
    said = f"({(reply.error or '').rstrip('.')})"
    match reply.failure:
        case Failure.KEY:
            return f"The API key was refused {said}. Set {settings.key_variable} to a key that may use this model."
        case Failure.QUOTA:
            return f"The account's quota or credit is used up {said}. Add credit, or wait until the quota is renewed."
        case Failure.NOT_FOUND:
            return (
                f"{settings.endpoint} does not serve {settings.model} {said}. "
                "Check the model's name, and the base URL, which usually ends in /v1."
            )
        case Failure.REJECTED:
            return f"The request was rejected {said}. {_parameter_fix(reply.error or '', settings)}"
        case Failure.CUT_OFF:
            return (
                f"The model spent the token cap of {settings.max_tokens} before it answered, as reasoning models do. "
                f"Raise it, for example with --max-tokens {max(4096, 4 * settings.max_tokens)}."
            )
    if reply.status == 429:
        return f"The rate limit is still exceeded {said}. Lower --requests-per-minute or --concurrency, or wait."
    return f"{settings.endpoint} is not answering {said}. Check the base URL, and that the server is up."


def in_keys(message: str) -> str:
    """Reword a message's options as the keys of a config file."""
    return _OPTION.sub(lambda found: _as_key(*found.groups()), message)


def _as_key(option: str, value: str | None) -> str:
    key = "the parameter" if option == "parameter" else option.replace("-", "_")
    if value is None:
        return key
    return f"{key} = {value}" if value.isdigit() else f'{key} = "{value}"'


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
