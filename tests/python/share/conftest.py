import sys

import pytest

from prism_bench.cli import main


@pytest.fixture(scope="session")
def call():
    """Run a command in this process, where dbt is already warm, and return its exit code."""

    def run(*arguments, entry=main):
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.setattr(sys, "argv", ["prism", *map(str, arguments)])
            entry()
        return ended.value.code

    return run
