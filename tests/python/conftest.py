import os

import pytest
from filelock import FileLock

from support import prism


@pytest.fixture(scope="session", autouse=True)
def _clean_environment():
    for name in ("PRISM_WAREHOUSE", "PRISM_LOCK_WAIT", "PRISM_MEMORY_LIMIT"):
        os.environ.pop(name, None)


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """A folder that every xdist worker of this test run sees."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def demo_warehouse(shared_folder):
    """The warehouse that `prism demo` makes, built once. Read it, or copy it before writing."""
    folder = shared_folder / "demo"
    with FileLock(shared_folder / "demo.lock"):
        if not (folder / "stdout.txt").exists():
            folder.mkdir(exist_ok=True)
            done = prism("demo", cwd=folder)
            assert done.returncode == 0, done.stderr
            (folder / "stdout.txt").write_text(done.stdout, encoding="utf-8")
    return folder / "warehouse" / "demo.duckdb"
