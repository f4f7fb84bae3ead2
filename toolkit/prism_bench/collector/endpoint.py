"""Makes single calls through the openai SDK. Retrying is left to the dispatcher, which sees all calls at once."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from prism_bench.collector.replies import Failure, Reply, read_completion, read_error
from prism_bench.collector.settings import Settings
from prism_ingest.errors import InputError

_SHORTEST_SECRET = 8  # a placeholder key such as "x" must not be blanked out of every answer


class Connection:
    """One worker's client. A shared one spends most of its time searching its pool of connections."""

    def __init__(self, settings: Settings, api_key: str | None, timeout: float) -> None:
        import openai

        if api_key and not (api_key.isascii() and api_key.isprintable()):
            raise InputError(f"The API key has a character that no key has. Set {settings.key_variable} again.")
        self._secret = api_key if api_key and len(api_key) >= _SHORTEST_SECRET else None
        self._request = settings.request()
        self._address = f"{settings.endpoint}/chat/completions"
        self._client = openai.OpenAI(
            base_url=settings.endpoint, api_key=api_key or "none", timeout=timeout, max_retries=0
        )
        # These headers describe the user's system to the server, and preparing them slows every call.
        self._options: openai.RequestOptions = {
            "headers": {name: openai.Omit() for name in self._client.default_headers if name.startswith("X-Stainless")}
        }

    def ask(self, scenario: Mapping[str, Any]) -> Reply:
        import openai

        body = {**self._request, "messages": messages(scenario)}
        try:
            # Unlike chat.completions.create, post neither retypes the body nor assumes the reply's shape.
            text = self._client.post(self._address, body=body, cast_to=str, options=self._options)
        except openai.APIStatusError as error:
            reply = read_error(error.status_code, self._parse(error.response.text))
            wait = _retry_after(error.response.headers)
            return reply if wait is None else replace(reply, retry_after=wait)
        except openai.APITimeoutError:
            return Reply(failure=Failure.TRANSIENT, error=f"No reply within the timeout of {self._client.timeout} s")
        except openai.APIConnectionError as error:
            return Reply(failure=Failure.TRANSIENT, error=self._hide(f"Connection failed: {error.__cause__ or error}"))
        return read_completion(self._parse(text))

    def close(self) -> None:
        self._client.close()

    def _parse(self, text: str) -> object:
        text = self._hide(text)
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return text

    def _hide(self, text: str) -> str:
        """Some servers repeat the key in their errors."""
        return text.replace(self._secret, "[API key]") if self._secret else text


def messages(scenario: Mapping[str, Any]) -> list[dict[str, str]]:
    return [{"role": "system", "content": scenario["system"]}, {"role": "user", "content": scenario["prompt"]}]


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Read Retry-After as seconds or as a date, or OpenAI's finer retry-after-ms."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(seconds, 0)
    with suppress(KeyError, ValueError, TypeError):
        return max((parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds(), 0)
    return None
