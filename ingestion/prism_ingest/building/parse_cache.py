"""Keeps dbt's parse of the project in the user's cache folder, where it serves every warehouse.

dbt still compares a parse with the project's files, and parses again if it is out of date or unreadable.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from prism_ingest.project import project_digest, project_dir

_PARSES_KEPT = 20


@contextmanager
def shared_parse(target: Path) -> Iterator[list[str]]:
    """Give the dbt arguments that read the shared parse, and afterwards share any that dbt had to make in `target`."""
    if os.environ.get("PRISM_PARSE_CACHE"):
        yield []
        return
    shared, own = _shared_path(), target / "partial_parse.msgpack"
    before = _written_at(own)
    yield ["--partial-parse-file-path", str(shared)] if os.access(shared, os.R_OK) else []
    if _written_at(own) != before or not os.access(shared, os.R_OK):
        with suppress(OSError):  # without a cache, builds are only slower
            _share(own, shared)


def _shared_path() -> Path:
    # A parse holds the project's absolute path, so two copies of one release cannot share it.
    parts = (project_dir(), project_digest(), version("dbt-core"), version("dbt-duckdb"))
    key = hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
    return user_cache_path("prism-warehouse", appauthor=False) / f"parse-{key}.msgpack"


def _written_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _share(own: Path, shared: Path) -> None:
    """Copy and then rename, so that another build never reads half a parse."""
    shared.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=shared.parent) as folder:
        Path(shutil.copy(own, folder)).replace(shared)
    for old in sorted(shared.parent.glob("parse-*.msgpack"), key=os.path.getmtime)[:-_PARSES_KEPT]:
        old.unlink()
