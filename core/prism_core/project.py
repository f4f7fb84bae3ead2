"""Where the dbt project lives, and the seeds that Python shares with it."""

import csv
import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_LOGIC_SUFFIXES = (".sql", ".py", ".csv")
_PROJECT_SUFFIXES = (*_LOGIC_SUFFIXES, ".yml", ".yaml", ".md")

# The Python that dbt calls, and the texts that it reads, by package. A test checks that none is left out.
_READER = {
    "prism_core": ["spellings.py", "stories.py"],
    "prism_ingest": ["answers/**/*.py"],
    "prism_bench": ["building/sql_functions.py"],
}
_PYTHON_MODELS = {
    "prism_core": ["factors.py"],
    "prism_ingest": ["stored.py", "names/catalogue.py"],
    "prism_bench": ["building/quality/gate.py", "design.py", "instrument/**/*.py", "instrument/texts/**/*.toml"],
}


def project_dir() -> Path:
    """Return the dbt project: inside the package when installed from a wheel, else the checkout's root."""
    bundled = _PACKAGE / "dbt_project"
    return bundled if bundled.is_dir() else _PACKAGE.parent.parent


@cache
def logic_digest() -> str:
    """Identify what the marts are computed by, so that a reader can tell those of another release."""
    root = project_dir()
    files = [path for folder in ("macros", "models", "seeds") for path in _files(root / folder)]
    files = [path for path in files if path.suffix in _LOGIC_SUFFIXES]
    return _digest([*files, root / "dbt_project.yml", *called_files()])


def project_digest() -> str:
    """Identify all that a build reads: the logic, and also the files' names, the contracts and the tests."""
    root = project_dir()
    files = [
        path for folder in ("analyses", "macros", "models", "seeds", "tests/data") for path in _files(root / folder)
    ]
    files += [root / "dbt_project.yml", root / "profiles.yml"]
    names = sorted(path.relative_to(root).as_posix() for path in files)
    return hashlib.sha256(repr((names, _digest(files), logic_digest())).encode()).hexdigest()[:16]


@cache
def reader_digest() -> str:
    """Identify the Python that staging calls, so that a better rule for reading answers mends old runs."""
    return _digest(_package_files(_READER))


def called_files() -> list[Path]:
    """Return the files outside the dbt project on which the marts depend."""
    return [*_package_files(_READER), *_package_files(_PYTHON_MODELS)]


def package_dir(name: str) -> Path:
    """Find one of our packages without importing it."""
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).resolve().parent


def _package_files(patterns: dict[str, list[str]]) -> list[Path]:
    return [path for name, own in patterns.items() for pattern in own for path in package_dir(name).glob(pattern)]


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.suffix in _PROJECT_SUFFIXES and path.is_file()]


def _digest(files: list[Path]) -> str:
    # Sorted by content, and without carriage returns, so that one release has one digest on every system.
    texts = (path.read_bytes().replace(b"\r", b"") for path in files)
    return hashlib.sha256(b"\0".join(sorted(texts))).hexdigest()[:16]


@cache
def read_seed(name: str) -> tuple[dict[str, str], ...]:
    """Return the rows of `seeds/<name>.csv`, such as `items`, `levels` or `paper/paper_win_rates`."""
    with (project_dir() / "seeds" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return tuple(csv.DictReader(file))
