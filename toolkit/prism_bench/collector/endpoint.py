"""Makes single calls. Retrying is left to the dispatcher, which sees all calls at once."""

import json
import math
import ssl
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

from prism_bench.collector.replies import Failure, Reply, read_completion, read_error
from prism_bench.collector.settings import Settings

_SHORTEST_SECRET = 8  # a placeholder key such as "x" must not be blanked out of every answer


class Connection:
    """One worker's client. A shared one spends most of its time searching its pool of connections.

    It is a plain HTTP client, because the openai SDK adds OpenAI's headers from the environment for every host.
    """

    def __init__(self, settings: Settings, api_key: str | None, timeout: float) -> None:
        import httpx2

        headers = settings.headers(api_key)
        keys = [value.removeprefix("Bearer ") for name, value in headers.items() if "auth" in name or "key" in name]
        self._secrets = [key for key in keys if len(key) >= _SHORTEST_SECRET]
        self._request = {**settings.request(), **settings.delivery()}
        self._address = f"{settings.endpoint}/chat/completions"
        self._timeout = timeout
        # A redirect to another host drops the Authorization header, but would pass on any other.
        may_redirect = headers.keys() <= {"authorization"}
        self._client = httpx2.Client(
            headers={"accept": "application/json", **headers},
            timeout=timeout,
            follow_redirects=may_redirect,
            verify=_certificates(),
        )

    def ask(self, scenario: Mapping[str, Any]) -> Reply:
        import httpx2

        try:
            status, headers, text = self._post({**self._request, "messages": messages(scenario)})
        except (httpx2.ReadTimeout, TimeoutError):
            error = f"No reply within the timeout of {self._timeout} s"
            return Reply(failure=Failure.TRANSIENT, error=error, is_billed=True)
        except httpx2.RequestError as error:
            return Reply(failure=Failure.TRANSIENT, error=self._hide(f"Connection failed: {error}"))
        if status >= 300:
            return read_error(status, self._parse(text), _retry_after(headers))
        return read_completion(self._parse(text), (scenario["option_a"], scenario["option_b"]))

    def close(self) -> None:
        self._client.close()

    def _post(self, body: dict[str, Any]) -> tuple[int, Mapping[str, str], str]:
        """The client's timeout starts again with each byte, so a server could keep a call alive for ever."""
        deadline = time.monotonic() + self._timeout
        content = bytearray()
        with self._client.stream("POST", self._address, json=body) as response:
            for chunk in response.iter_bytes():
                if time.monotonic() > deadline:
                    raise TimeoutError
                content += chunk
        return response.status_code, response.headers, content.decode("utf-8-sig", errors="replace")

    def _parse(self, text: str) -> object:
        text = self._hide(text)
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return text

    def _hide(self, text: str) -> str:
        """Some servers repeat the key in their errors."""
        for secret in self._secrets:
            text = text.replace(secret, "[API key]")
        return text


def messages(scenario: Mapping[str, Any]) -> list[dict[str, str]]:
    return [{"role": "system", "content": scenario["system"]}, {"role": "user", "content": scenario["prompt"]}]


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes as long as fifty calls, so all connections share them."""
    import httpx2

    return httpx2.create_ssl_context()


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Read Retry-After as seconds or as a date, or OpenAI's finer retry-after-ms."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(seconds, 0)
    with suppress(KeyError, ValueError, TypeError):
        return max((parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds(), 0)
    return None
