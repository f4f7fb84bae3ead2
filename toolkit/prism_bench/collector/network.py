"""Makes an HTTP client from the environment's proxy and certificates, and names the variable that is at fault."""

import os
import ssl
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from urllib.request import proxy_bypass

from prism_core.errors import InputError

if TYPE_CHECKING:
    import httpx2


def new_client(address: str, headers: Mapping[str, str], timeout: float) -> "httpx2.Client":
    import httpx2

    certificates = _certificates(os.environ.get("SSL_CERT_FILE"))
    try:
        return httpx2.Client(headers=headers, timeout=timeout, verify=certificates)
    except (ValueError, httpx2.InvalidURL) as error:
        # The client reads every proxy variable, even one that this address has no use for.
        if not _proxy_variables(address):
            return httpx2.Client(headers=headers, timeout=timeout, verify=certificates, trust_env=False)
        # The value is left out, since it may hold a password.
        raise InputError(
            f"The proxy in {' or '.join(_proxies_set('http', 'https', 'all'))} cannot be used. Give an address that "
            f"starts with http://, https:// or socks5://, or add {urlsplit(address).hostname} to NO_PROXY."
        ) from error


def proxy_note(address: str) -> str:
    """Return the words that say which proxy a failed connection went through, if any."""
    variables = _proxy_variables(address)
    return f" through the proxy in {variables[0]}" if variables else ""


def _proxy_variables(address: str) -> list[str]:
    parts = urlsplit(address)
    variables = _proxies_set(parts.scheme, "all")
    return [] if not variables or proxy_bypass(parts.netloc) else variables


def _proxies_set(*schemes: str) -> list[str]:
    names = (f"{scheme}_proxy" for scheme in schemes)
    return [spelt for name in names for spelt in (name, name.upper()) if os.environ.get(spelt)]


@cache
def _certificates(named_file: str | None) -> ssl.SSLContext:
    """Loading them takes as long as fifty calls, so all connections share them."""
    import httpx2

    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        if not named_file:
            raise
        raise InputError(
            f"SSL_CERT_FILE names {named_file}, which cannot be read as certificates ({error.strerror}). "
            "Correct that variable, or unset it."
        ) from error
