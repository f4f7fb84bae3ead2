"""Keeps dbt's parse of the project, and its compiled templates, in the user's cache folder for every warehouse.

A file's name covers all that its content depends on. One that is missing, damaged or unwritable only slows a build.
"""

import hashlib
import marshal
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from prism_core.project import project_digest, project_dir

_LIBRARIES = ("dbt-core", "dbt-common", "dbt-duckdb", "jinja2")
_FILES_KEPT = 20
_CHECKSUM_BYTES = 32

Templates = dict[tuple[object, ...], object]


def cache_stem() -> Path:
    # A parse holds the project's absolute path, so two copies of one release cannot share it.
    parts = (project_dir(), project_digest(), sys.version, [version(library) for library in _LIBRARIES])
    return user_cache_path("prism-warehouse", appauthor=False) / hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@contextmanager
def shared_parse(stem: Path, target: Path) -> Iterator[list[str]]:
    """Give the dbt arguments that read the shared parse, and afterwards share any that dbt had to make in `target`."""
    if os.environ.get("PRISM_PARSE_CACHE"):
        yield []
        return
    shared, own = stem.with_suffix(".parse"), target / "partial_parse.msgpack"
    before = _written_at(own)
    yield ["--partial-parse-file-path", str(shared)] if os.access(shared, os.R_OK) else ["--no-partial-parse"]
    if _written_at(own) != before:
        with suppress(OSError):
            _store(shared, own.read_bytes())


@contextmanager
def shared_templates(stem: Path) -> Iterator[Templates]:
    """Give the templates compiled so far, by their text, and afterwards share any that were added."""
    path = stem.with_suffix(".templates")
    templates: Templates = {}
    with suppress(OSError):
        stored = path.read_bytes()
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum == hashlib.sha256(content).digest():
            templates = marshal.loads(content)
    known = len(templates)
    yield templates
    if len(templates) > known:
        content = marshal.dumps(templates)
        with suppress(OSError):
            _store(path, hashlib.sha256(content).digest() + content)


def _written_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _store(path: Path, content: bytes) -> None:
    """Write and then rename, so that another build never reads half a file."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        draft.write_bytes(content)
        draft.replace(path)
    for old in sorted(path.parent.glob(f"*{path.suffix}"), key=os.path.getmtime)[:-_FILES_KEPT]:
        old.unlink()
