import gc
import os

import pytest

from support import made_once, prism

gc.set_threshold(200_000, 20, 100)  # as the command does


SLOWEST_FILES = (
    "test_interruptions",
    "test_dbt_project",
    "test_incremental",
    "test_api",
    "test_remeasure",
    "test_gate",
)


def pytest_collection_modifyitems(items):
    """Start the slowest files first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: (*SLOWEST_FILES, item.path.stem).index(item.path.stem))


def pytest_addoption(parser):
    parser.addoption("--soak", type=int, default=1, help="Multiply the seeds and kill points of the fault tests.")


@pytest.fixture(scope="session", autouse=True)
def _environment(request, shared_folder):
    """Ignore the developer's settings, and keep the product's cache in pytest's, where it serves the next run too."""
    for name in [name for name in os.environ if name.startswith(("PRISM_", "OPENAI_", "ANTHROPIC_"))]:
        del os.environ[name]
    cache = getattr(request.config, "cache", None)
    os.environ["XDG_CACHE_HOME"] = str(cache.mkdir("prism") if cache else shared_folder / "cache")


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """A folder that every xdist worker of this test run sees."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def demo_warehouse(shared_folder):
    """The warehouse that `prism demo` makes, built once. Read it, or copy it before writing."""

    def make(folder):
        done = prism("demo", cwd=folder, timeout=1800)
        assert done.returncode == 0, done.stderr
        (folder / "stdout.txt").write_text(done.stdout, encoding="utf-8")

    return made_once(shared_folder / "demo", make) / "warehouse" / "demo.duckdb"
