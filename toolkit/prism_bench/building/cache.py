"""The user's cache folder, which serves every warehouse. A missing, damaged or unwritable file only slows a build."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from prism_core.project import project_dir

_PARSED_BY = ("prism-warehouse", "dbt-core", "dbt-common", "dbt-duckdb", "jinja2")
_FILES_KEPT = 20


def cache_file(key: object, suffix: str) -> Path:
    """Name a file by all that its content depends on."""
    name = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
    return user_cache_path("prism-warehouse", appauthor=False) / f"{name}{suffix}"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which then takes the file's place, so that another build never reads half a file."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        yield draft
        draft.replace(path)
    for old in sorted(path.parent.glob(f"*{path.suffix}"), key=os.path.getmtime)[:-_FILES_KEPT]:
        old.unlink()


@contextmanager
def shared_parse(target: Path) -> Iterator[str | None]:
    """Give the parse for dbt to start from, if any, and afterwards share the one that dbt wrote to `target`.

    dbt itself finds the files that were edited since, and parses those again.
    """
    if given := os.environ.get("PRISM_PARSE_CACHE"):
        yield given
        return
    # A parse holds the project's absolute path, so two copies of one release cannot share it.
    shared = cache_file((project_dir(), sys.version, [version(library) for library in _PARSED_BY]), ".parse")
    own = target / "partial_parse.msgpack"
    before = _written_at(own)
    yield str(shared) if os.access(shared, os.R_OK) else None
    if _written_at(own) != before:
        with suppress(OSError), replacing(shared) as draft:
            draft.write_bytes(own.read_bytes())


def _written_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None
