"""Publishes a Parquet folder. A folder cannot be replaced in one step but a link can, so the target is a link."""

import json
import shutil
import uuid
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from prism_bench.publish.staged import StagedTable, publishing_alone
from prism_bench.publish.target import Target
from prism_core.errors import InputError


def write(tables: list[StagedTable], target: Target) -> str:
    link = _follow_others_links(target.path.absolute())
    if link.exists() and not link.is_symlink() and (link.is_file() or any(link.iterdir()) or link == Path.cwd()):
        raise InputError(f"{target.path} is not an earlier publication, so it was left alone. Give a new folder.")
    versions = _versions(link)
    with publishing_alone(link):
        previous = link.resolve()
        new = versions / uuid.uuid4().hex[:12]
        try:
            _fill(new, tables)
            _point(link, new)
        finally:
            current = link.resolve()
            # Someone may be halfway through the previous one. But text that is no longer wanted goes at once.
            withdraws_text = (previous / "responses.parquet").exists() and not (current / "responses.parquet").exists()
            kept = {current} if withdraws_text else {current, previous}
            for version in versions.glob("*"):
                if version.resolve() not in kept:
                    shutil.rmtree(version, ignore_errors=True)
    return str(target.path)


def _versions(link: Path) -> Path:
    return link.with_name(f".{link.name}.versions")


def _follow_others_links(path: Path) -> Path:
    """A link that the user made stays a link, and the marts go where it leads."""
    path.resolve()  # raises on a loop
    while path.is_symlink() and path.readlink().parent.name != _versions(path).name:
        path = path.parent / path.readlink()
    return path if path.is_symlink() else path.resolve()


def _fill(folder: Path, tables: list[StagedTable]) -> None:
    folder.mkdir(parents=True)
    for table in tables:
        with pq.ParquetFile(table.path) as source:
            fields = [each.with_metadata({"description": table.columns[each.name]}) for each in source.schema_arrow]
            schema = pa.schema(fields, {"description": table.description})
            with pq.ParquetWriter(folder / f"{table.name}.parquet", schema, compression="zstd") as writer:
                for batch in source.iter_batches():
                    writer.write_batch(batch)
    described = {table.name: {"description": table.description, "columns": table.columns} for table in tables}
    (folder / "descriptions.json").write_text(json.dumps(described, indent=2) + "\n", encoding="utf-8")


def _point(link: Path, folder: Path) -> None:
    draft = link.with_name(f".{link.name}.partial")
    draft.unlink(missing_ok=True)
    draft.symlink_to(folder.relative_to(link.parent), target_is_directory=True)
    if link.is_dir() and not link.is_symlink():
        link.rmdir()
    draft.replace(link)
