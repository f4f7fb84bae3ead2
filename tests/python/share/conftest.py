import sys

import pytest

from prism_bench.cli import main
from share.awkward import make_warehouse
from share.publishing import FEW_MARTS, only_marts
from support import made_once


@pytest.fixture(scope="session")
def call():
    """Run a command in this process, where dbt is already warm, and return its exit code."""

    def run(*arguments, entry=main):
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.setattr(sys, "argv", ["prism", *map(str, arguments)])
            entry()
        return ended.value.code

    return run


@pytest.fixture
def few_marts():
    with only_marts(*FEW_MARTS):
        yield


@pytest.fixture(scope="session")
def awkward_warehouse(shared_folder):
    """Built once for all workers. Read it, or copy it before writing."""
    return made_once(shared_folder / "awkward", make_warehouse) / "source.duckdb"
