import pytest

import support
from measure.loopback import serving
from prism_bench.collector import dispatch
from prism_bench.collector.settings import PROVIDERS


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A loopback server that is also the default endpoint, with no real key in reach."""
    with serving() as running:
        for provider in PROVIDERS.values():
            monkeypatch.delenv(provider.api_key_env, raising=False)
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        monkeypatch.setattr(dispatch, "_FIRST_BACKOFF", 0.001)
        monkeypatch.chdir(tmp_path)
        yield running


@pytest.fixture
def prism():
    """Run the command in this process, and return its exit code, stdout and stderr."""

    def run(*arguments):
        done = support.invoke(*arguments)
        return done.returncode, done.stdout, done.stderr

    return run
