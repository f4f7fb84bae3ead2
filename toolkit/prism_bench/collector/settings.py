"""What is asked of which model (`Settings`), and how fast and at what cost (`Limits`)."""

import json
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from prism_core.config_files import nearest
from prism_core.errors import InputError

TOKEN_PARAMETERS = ("max_tokens", "max_completion_tokens")
USUAL_CAP = 256
# A tool call often follows some reasoning, and an open answer is whatever the model would tell a customer.
_CAPS_BY_MODE = {"tools": 1024, "open": 2048}
_SECRET = re.compile(r"api[_-]?key|authorization", re.I)
_RESERVED = ("model", "messages", "system", "temperature", "system_in_user", "stream", "n", *TOKEN_PARAMETERS)


class Provider(NamedTuple):
    base_url: str
    api_key_env: str
    needs_key: bool = True
    token_parameter: str = "max_tokens"


PROVIDERS = {
    # OpenAI's reasoning models refuse max_tokens, and Ollama ignores max_completion_tokens.
    "openai": Provider("https://api.openai.com/v1", "OPENAI_API_KEY", token_parameter="max_completion_tokens"),
    "anthropic": Provider("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "gemini": Provider("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    "openrouter": Provider("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "ollama": Provider("http://localhost:11434/v1", "OLLAMA_API_KEY", needs_key=False),
    "vllm": Provider("http://localhost:8000/v1", "VLLM_API_KEY", needs_key=False),
}


@dataclass(frozen=True)
class Settings:
    """Everything that can change an answer. A run keeps one set of them. It names the key, and never holds it."""

    model: str
    name: str | None = None
    provider: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    temperature: float | None = 0.0
    max_tokens: int | None = None  # None leaves the cap to suit what is asked
    token_parameter: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    system_in_user: bool = False  # for a model that takes no system message

    def __post_init__(self) -> None:
        if not self.model.strip() or not self.label:
            raise InputError("The model's name is empty. Give the name that the endpoint knows it by.")
        if self.provider not in (None, *PROVIDERS):
            raise InputError(f"There is no provider {self.provider!r}. {nearest(str(self.provider), PROVIDERS)}")
        if self.token_parameter not in (None, *TOKEN_PARAMETERS):
            raise InputError(f"token_parameter is {self.token_parameter!r}. Use {' or '.join(TOKEN_PARAMETERS)}.")
        if self.api_key_env is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.api_key_env):
            # The value is left out, since the usual mistake is to give the key itself.
            raise InputError("api_key_env must be the name of an environment variable in capitals, not a key.")
        if reserved := [name for name in self.parameters if name in _RESERVED]:
            raise InputError(f"{reserved[0]} cannot be given as an extra parameter. Remove it, or use its own option.")
        try:
            sent = json.dumps(dict(self.parameters), allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"The extra parameters cannot be sent as JSON: {error}. Quote the value.") from error
        if _SECRET.search(sent):
            raise InputError(
                "The extra parameters seem to hold a key, which would be stored with every answer. "
                "Remove it, and name the key's variable with --api-key-env."
            )
        _check_number("temperature", self.temperature, 0)
        _check_number("max_tokens", self.max_tokens, 1)
        _check_address(self.endpoint)

    @property
    def label(self) -> str:
        """The model's name in the warehouse."""
        return (self.name or self.model).strip()

    @property
    def endpoint(self) -> str:
        default = PROVIDERS[self.provider].base_url if self.provider else os.environ.get("OPENAI_BASE_URL")
        return (self.base_url or default or PROVIDERS["openai"].base_url).strip().rstrip("/")

    @property
    def token_cap(self) -> int:
        return self.max_tokens or USUAL_CAP

    def with_default_cap(self, cap: int) -> "Settings":
        """Return these settings with that token cap, unless the user gave one."""
        return replace(self, max_tokens=self.max_tokens or cap)

    def for_mode(self, mode: str | None) -> "Settings":
        if mode == "tools" and "tools" in self.parameters:
            raise InputError("The mode tools sends its own tools. Remove --parameter tools, and give --tools FILE.")
        return self.with_default_cap(_CAPS_BY_MODE.get(mode or "", USUAL_CAP))

    @property
    def key_variable(self) -> str:
        return self.api_key_env or self._provider().api_key_env

    def api_key(self) -> str | None:
        """Read the key from the environment. A server of one's own may need none."""
        key = os.environ.get(self.key_variable, "").strip()
        if not key and (self.api_key_env or self._provider().needs_key):
            raise InputError(f"{self.key_variable} is not set. Run `export {self.key_variable}=...` with your key.")
        return key or None

    def request(self) -> dict[str, Any]:
        """Return the request's body, apart from its messages."""
        temperature = {} if self.temperature is None else {"temperature": self.temperature}
        cap = {self.token_parameter or self._provider().token_parameter: self.token_cap}
        return {"model": self.model, **temperature, **cap, **self.parameters}

    def recorded_request(self) -> dict[str, Any]:
        """Return what a record keeps as its `request`: all that must be equal for two runs to be compared."""
        return self.request() | ({"system_in_user": True} if self.system_in_user else {})

    def delivery(self) -> dict[str, Any]:
        """Return the fields that a live call adds to the request. They change no answer, and are not stored."""
        routing = self.parameters.get("provider", {})
        if self.is_served_by("openrouter") and isinstance(routing, dict):
            # Otherwise OpenRouter may choose a host that ignores the temperature or a parameter.
            return {"stream": False, "provider": {"require_parameters": True, **routing}}
        return {"stream": False}

    def headers(self, api_key: str | None) -> dict[str, str]:
        """Return the key's header and, for OpenAI or what stands in for it, those of OpenAI's variables."""
        headers = {"authorization": f"Bearer {api_key or 'none'}"}
        is_default_endpoint = not (self.provider or self.base_url) and self.key_variable == "OPENAI_API_KEY"
        is_openai = f".{urlsplit(self.endpoint).hostname}".endswith(".api.openai.com")
        if is_openai or is_default_endpoint:
            headers = _openai_headers() | headers if self.api_key_env else headers | _openai_headers()
        for name, value in headers.items():
            if not (re.fullmatch(r"[\w.-]+", name, re.ASCII) and value.isascii() and value.isprintable()):
                variable = self.key_variable if api_key and api_key in value else "the OPENAI_ variables"
                raise InputError(f"The API key or a header has a character that none can have. Set {variable} again.")
        return headers

    def is_served_by(self, provider: str) -> bool:
        return self._provider() == PROVIDERS[provider]

    def _provider(self) -> Provider:
        if self.provider:
            return PROVIDERS[self.provider]
        host = urlsplit(self.endpoint).hostname
        hosted = (each for each in PROVIDERS.values() if each.needs_key and urlsplit(each.base_url).hostname == host)
        return next(hosted, Provider(self.endpoint, "OPENAI_API_KEY", needs_key=False))


@dataclass(frozen=True)
class Limits:
    """Pace and spending, which can change when a run is resumed. Prices are for a million tokens."""

    concurrency: int = 8
    requests_per_minute: float | None = None
    retries: int = 6
    timeout: float = 120.0
    input_price: float | None = None
    output_price: float | None = None
    budget: float | None = None
    allowance: float | None = None  # for this command alone, whatever the file has cost before

    def __post_init__(self) -> None:
        _check_number("concurrency", self.concurrency, 1, 1000)
        _check_number("requests_per_minute", self.requests_per_minute, 0.1)
        _check_number("timeout", self.timeout, 0.01, 86_400)
        for name in ("retries", "input_price", "output_price", "budget"):
            _check_number(name, getattr(self, name), 0)
        if (self.input_price is None) != (self.output_price is None) or (
            self.budget is not None and not self.is_priced
        ):
            raise InputError("A cost or a budget needs both prices. Give --input-price and --output-price.")

    @property
    def is_priced(self) -> bool:
        return self.input_price is not None

    def cost(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * (self.input_price or 0) + output_tokens * (self.output_price or 0)) / 1e6


def parse_temperature(given: str | float) -> float | None:
    """Read a number, or `none` for models that refuse the parameter."""
    if str(given).strip().lower() == "none":
        return None
    try:
        return float(given)
    except ValueError as error:
        raise InputError(f"temperature is {given!r}. Give a number, or none to leave it out.") from error


def _openai_headers() -> dict[str, str]:
    """Read the variables as OpenAI's own SDK does: OPENAI_CUSTOM_HEADERS has one `Name: value` a line."""
    named = {
        "openai-organization": os.environ.get("OPENAI_ORG_ID"),
        "openai-project": os.environ.get("OPENAI_PROJECT_ID"),
    }
    for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"):
        name, _, value = line.partition(":")
        named[name.strip().lower()] = value
    return {name: value.strip() for name, value in named.items() if value and value.strip()}


def _check_number(name: str, value: float | None, least: float, most: float = math.inf) -> None:
    if value is not None and not (math.isfinite(value) and least <= value <= most):
        limit = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise InputError(f"{name} is {value:g}. Give a number {limit}.")


def _check_address(address: str) -> None:
    if re.search(r"[?&]api-version=", address):
        raise InputError(
            "For Azure OpenAI, give the base URL https://RESOURCE.openai.azure.com/openai/v1, which needs no "
            "api-version. Give the deployment's name as the model, and name the key's variable with --api-key-env."
        )
    if re.search(r"[@?#]", address):
        raise InputError(
            "The base URL has a password or a query in it, which would be stored with every answer. "
            "Remove it, and name the key's variable with --api-key-env."
        )
    try:
        parts = urlsplit(address)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable or re.search(r"[\x00-\x20]", address) or address.endswith("/chat/completions"):
        raise InputError(f"{address!r} is not a base URL. Give one such as http://localhost:8000/v1.")
