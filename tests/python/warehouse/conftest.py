import pytest

from prism_bench.marts import query
from support import invoke, made_once
from warehouse import studies


@pytest.fixture(scope="session")
def studies_path(shared_folder):
    """One warehouse of `studies.py`, built once, in which each case is a model of its own."""

    def make(folder):
        done = invoke("run", studies.write(folder / "responses"), "--warehouse", folder / "w.duckdb")
        assert done.returncode == 3, done.stderr  # one case is held on purpose
        (folder / "stdout.txt").write_text(done.stdout, encoding="utf-8")

    return made_once(shared_folder / "studies", make) / "w.duckdb"


@pytest.fixture
def rows(studies_path):
    """Return a model's rows of a mart, after any further condition."""
    return lambda mart, model, rest="": query(studies_path, f"from marts.{mart} where model = ? {rest}", [model])


@pytest.fixture
def command(studies_path):
    return lambda *arguments: invoke(*arguments, "--warehouse", studies_path)
