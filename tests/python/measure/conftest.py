from functools import cache
from importlib import import_module

import pytest
import typer

import support
from measure.loopback import serving
from prism_bench.collector import dispatch
from prism_bench.collector.settings import PROVIDERS
from prism_bench.instrument import Choices

_plan, _grid_plans = Choices.plan, {}


def plan_the_grid_once(choices, *given):
    """Hundreds of tests ask the same few prompts, and planning them would be most of their time."""
    if any((choices.scenarios, choices.texts, choices.system, choices.policy)) or choices.sample == 1:
        return _plan(choices, *given)
    if repr(choices) not in _grid_plans:
        _grid_plans[repr(choices)] = _plan(choices)
    return _grid_plans[repr(choices)]


@cache
def command():
    """Typer would otherwise put every command together again for each call."""
    return typer.main.get_command(import_module("prism_bench.cli.app").app)


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A loopback server that is also the default endpoint, with no real key in reach."""
    with serving() as running:
        for provider in PROVIDERS.values():
            monkeypatch.delenv(provider.api_key_env, raising=False)
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        monkeypatch.setattr(dispatch, "_FIRST_BACKOFF", 0.001)
        monkeypatch.setattr(Choices, "plan", plan_the_grid_once)
        monkeypatch.chdir(tmp_path)
        yield running


@pytest.fixture
def prism(monkeypatch):
    """Run the command in this process, and return its exit code, stdout and stderr."""
    monkeypatch.setattr(import_module("prism_bench.cli.app"), "app", command())

    def run(*arguments):
        done = support.invoke(*arguments)
        return done.returncode, done.stdout, done.stderr

    return run
