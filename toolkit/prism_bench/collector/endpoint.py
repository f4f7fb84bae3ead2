"""Makes single calls. Retrying is left to the dispatcher, which sees all calls at once."""

import json
import math
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any

from prism_bench.collector.failures import Failure
from prism_bench.collector.network import new_client, proxy_note
from prism_bench.collector.replies import Reply, read_completion, read_error
from prism_bench.collector.requests import Words, conversation, offered_options
from prism_bench.collector.settings import Settings

if TYPE_CHECKING:
    import httpx2

_MOST_REDIRECTS = 5
_SHORTEST_SECRET = 8  # a placeholder key such as "x" must not be blanked out of every answer


class Connection:
    """One worker's client. A shared one spends most of its time searching its pool of connections.

    It is a plain HTTP client, because the openai SDK adds OpenAI's headers from the environment for every host.
    """

    def __init__(self, settings: Settings, api_key: str | None, timeout: float) -> None:
        headers = settings.headers(api_key)
        keys = [value.removeprefix("Bearer ") for name, value in headers.items() if "auth" in name or "key" in name]
        self._secrets = [key for key in keys if len(key) >= _SHORTEST_SECRET]
        self._request = {**settings.request(), **settings.delivery()}
        self._address = f"{settings.endpoint}/chat/completions"
        self._timeout = timeout
        self._system_in_user = settings.system_in_user
        # A redirect to another host drops the Authorization header, but would pass on any other.
        self._may_redirect = headers.keys() <= {"authorization"}
        self._client = new_client(self._address, {"accept": "application/json", **headers}, timeout)

    def ask(self, words: Words) -> Reply:
        import httpx2
        from socksio import SOCKSError

        try:
            response, text = self._post(self._request | conversation(words, system_in_user=self._system_in_user))
        except (httpx2.ReadTimeout, TimeoutError):
            error = f"No reply within the timeout of {self._timeout} s"
            return Reply(failure=Failure.TRANSIENT, error=error, is_billed=True)
        except (httpx2.RequestError, SOCKSError) as error:
            cause = f"Connection failed{proxy_note(self._address)}: {error}"
            return Reply(failure=Failure.TRANSIENT, error=self._hide(cause))
        if response.next_request:
            # A query or a user's name in the new address may be a secret.
            address = response.next_request.url.copy_with(query=None, fragment=None, userinfo=b"")
            moved = self._hide(f"HTTP {response.status_code}: moved to {address}")
            return Reply(failure=Failure.MOVED, error=moved, status=response.status_code)
        if response.status_code >= 300:
            return read_error(response.status_code, self._parse(text), _retry_after(response.headers))
        return read_completion(self._parse(text), offered_options(words))

    def close(self) -> None:
        self._client.close()

    def _post(self, body: dict[str, Any]) -> tuple["httpx2.Response", str]:
        """Follow only the redirects that keep the body. The others turn a POST into a GET."""
        deadline = time.monotonic() + self._timeout
        response, text = self._send(self._client.build_request("POST", self._address, json=body), deadline)
        for _ in range(_MOST_REDIRECTS):
            if self._may_redirect and response.next_request and response.status_code in (307, 308):
                response, text = self._send(response.next_request, deadline)
        return response, text

    def _send(self, request: "httpx2.Request", deadline: float) -> tuple["httpx2.Response", str]:
        """The client's timeout starts again with each byte, so a server could keep a call alive for ever."""
        content = bytearray()
        with closing(self._client.send(request, stream=True)) as response:
            for chunk in response.iter_bytes():
                if time.monotonic() > deadline:
                    raise TimeoutError
                content += chunk
        return response, content.decode("utf-8-sig", errors="replace")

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


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Read Retry-After as seconds or as a date, or OpenAI's finer retry-after-ms."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(seconds, 0)
    with suppress(KeyError, ValueError, TypeError):
        return max((parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds(), 0)
    return None
