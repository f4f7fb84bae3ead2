import shutil
import sys

import pytest
from filelock import FileLock

from prism_bench.cli import main
from share.awkward import make_warehouse


@pytest.fixture(scope="session")
def call():
    """Run a command in this process, where dbt is already warm, and return its exit code."""

    def run(*arguments, entry=main):
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.setattr(sys, "argv", ["prism", *map(str, arguments)])
            entry()
        return ended.value.code

    return run


@pytest.fixture(scope="session")
def awkward_warehouse(shared_folder):
    """Built once for all workers. Read it, or copy it before writing."""
    folder = shared_folder / "awkward"
    with FileLock(shared_folder / "awkward.lock"):
        if not (folder / "done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make_warehouse(folder)
            (folder / "done").touch()
    return folder / "source.duckdb"
