"""Where the dbt project lives, and the seeds that Python shares with it."""

import csv
import hashlib
from functools import cache
from importlib import resources
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_LOGIC_SUFFIXES = (".sql", ".py", ".csv")
_PROJECT_SUFFIXES = (*_LOGIC_SUFFIXES, ".yml", ".yaml", ".md")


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
    gate = _package_dir("prism_bench") / "building" / "quality" / "gate.py"
    return _digest([*files, root / "dbt_project.yml", gate, *_reader_files()])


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
    return _digest(_reader_files())


def _package_dir(name: str) -> Path:
    return Path(str(resources.files(name)))


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.suffix in _PROJECT_SUFFIXES and path.is_file()]


def _reader_files() -> list[Path]:
    return [
        *(_package_dir("prism_ingest") / "answers").rglob("*.py"),
        _PACKAGE / "spellings.py",
        _package_dir("prism_bench") / "building" / "sql_functions.py",
    ]


def _digest(files: list[Path]) -> str:
    # Sorted by content, and without carriage returns, so that one release has one digest on every system.
    texts = (path.read_bytes().replace(b"\r", b"") for path in files)
    return hashlib.sha256(b"\0".join(sorted(texts))).hexdigest()[:16]


@cache
def read_seed(name: str) -> tuple[dict[str, str], ...]:
    """Return the rows of `seeds/<name>.csv`, such as `items`, `levels` or `paper/paper_win_rates`."""
    with (project_dir() / "seeds" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return tuple(csv.DictReader(file))
