"""Records that a cluster loaded. They lie as Parquet files in a folder, and raw.parts lists them.

The view raw.all_records adds them to raw.records. A part's path holds its run_key and file_id, so that a query for some
runs opens no other run's parts.
"""

import glob
import hashlib
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from prism_core.errors import InputError
from prism_core.storage.locks import real_path
from prism_core.storage.quoting import sql_text

_COMMITTED = "raw.parts semi join raw.files using (file_id)"
_DEAD_LOADS = "select distinct split_part(path, '/', 1) from raw.parts anti join raw.files using (file_id)"
# A part has the columns of the format that it was loaded into, and one read_parquet takes files of one layout.
_PATHS_BY_FORMAT = """
select list(path order by run_key, file_id, path) from raw.parts left join raw.files using (file_id)
group by files.file_id is null, files.format_version
order by all
"""
_READ_PARTS = """
union all by name
select * from read_parquet(
    list_transform([{paths}], lambda part: coalesce(getvariable('parts_folder'), {folder}) || '/' || part),
    hive_partitioning = true, hive_types = {{'run_key': 'integer', 'file_id': 'integer'}}
)
"""


@dataclass(frozen=True)
class Part:
    file_id: int
    run_key: int
    path: str
    """Within the folder."""

    @classmethod
    def named(cls, load_id: str, file_id: int, run_key: int, name: str) -> "Part":
        return cls(file_id, run_key, f"{load_id}/run_key={run_key}/file_id={file_id}/{name}")


def own_folder(warehouse: Path) -> Path:
    """Return where a warehouse's parts belong: beside it, or wherever a link there leads."""
    file = real_path(warehouse)
    return real_path(file.with_name(f"{file.name}.parts"))


def last_folder(connection: DuckDBPyConnection) -> Path | None:
    found = connection.execute("select path from meta.parts_folder").fetchall()
    return Path(found[0][0]) if found else None


def find_folder(connection: DuckDBPyConnection, warehouse: Path) -> Path:
    """Return the warehouse's own folder, unless the file was copied or renamed and its parts lie where they were."""
    own, last = own_folder(warehouse), last_folder(connection)
    if last is None or last == own:
        return own
    newest = connection.execute(f"select path from {_COMMITTED} order by file_id desc limit 1").fetchall()
    return last if newest and not (own / newest[0][0]).exists() and (last / newest[0][0]).exists() else own


def follow_folder(connection: DuckDBPyConnection, warehouse: Path, *, is_writer: bool) -> None:
    """Point the view at a folder that has moved: for good if we may write, else for this connection."""
    last = last_folder(connection)
    if last is None or (folder := find_folder(connection, warehouse)) == last or not folder.is_dir():
        return
    if is_writer:
        connection.begin()
        list_parts(connection, folder)
        connection.commit()
    else:
        connection.execute(f"set variable parts_folder = {_pattern(connection, folder)}")


def check_folder(connection: DuckDBPyConnection, folder: Path) -> None:
    for step in folder.parts:
        if "=" in step and step.partition("=")[0].lower() in _columns(connection):
            raise InputError(f"DuckDB would read the folder {step!r} in {folder} as a column. Rename it.")


def require_parts(connection: DuckDBPyConnection, warehouse: Path) -> None:
    paths = connection.execute(f"select path from {_COMMITTED} order by all").fetchall()
    folder = find_folder(connection, warehouse)
    if missing := [path for (path,) in paths if not (folder / path).is_file()]:
        raise InputError(
            f"{warehouse} was loaded on a cluster, and keeps answers in {len(paths):,} Parquet files, of which "
            f"{len(missing):,} are missing, such as {folder / missing[0]}. They were last in "
            f"{last_folder(connection)}. Copy or link that folder to {own_folder(warehouse)}."
        )


def list_parts(connection: DuckDBPyConnection, folder: Path, new: Iterable[Part] = ()) -> None:
    """Add any new parts to raw.parts, and make the view read all that it lists."""
    if rows := [(part.file_id, part.run_key, part.path) for part in new]:
        columns = [list(column) for column in zip(*rows, strict=True)]
        connection.execute("insert into raw.parts select unnest(?), unnest(?), unnest(?)", columns)
    _define_view(connection, folder, [paths for (paths,) in connection.execute(_PATHS_BY_FORMAT).fetchall()])


def restore_view(connection: DuckDBPyConnection, warehouse: Path) -> None:
    """Define the view again after a migration has reset it. The parts may have moved since it was last defined."""
    if last_folder(connection):
        require_parts(connection, warehouse)
        list_parts(connection, find_folder(connection, warehouse))


def discard_uncommitted_parts(connection: DuckDBPyConnection, warehouse: Path) -> None:
    """Remove what killed commands left. No other part is ever deleted, since a copy of the warehouse may need it."""
    folder = find_folder(connection, warehouse)
    discard_pending(folder, warehouse)
    if dead := connection.execute(_DEAD_LOADS).fetchall():
        connection.begin()
        connection.execute("delete from raw.parts where file_id not in (select file_id from raw.files)")
        list_parts(connection, folder)
        connection.commit()
        for (load,) in dead:
            shutil.rmtree(folder / load, ignore_errors=True)


def discard_pending(folder: Path, warehouse: Path) -> None:
    for abandoned in folder.glob(f"{pending_prefix(warehouse)}*"):
        shutil.rmtree(abandoned, ignore_errors=True)


def pending_prefix(warehouse: Path) -> str:
    """Start the name of a folder for tasks' output, so that only this warehouse's next command removes it."""
    return f"pending-{hashlib.sha256(bytes(real_path(warehouse))).hexdigest()[:16]}-"


def _define_view(connection: DuckDBPyConnection, folder: Path, groups: Sequence[Sequence[str]]) -> None:
    connection.execute("delete from meta.parts_folder")
    if not groups:
        connection.execute("create or replace view raw.all_records as select * from raw.records")
        return
    connection.execute("insert into meta.parts_folder values (?)", [str(folder)])
    columns, pattern = ", ".join(f'"{name}"' for name in _columns(connection)), _pattern(connection, folder)
    parts = "".join(_READ_PARTS.format(paths=", ".join(map(sql_text, paths)), folder=pattern) for paths in groups)
    connection.execute(f"create or replace view raw.all_records as select {columns} from (from raw.records {parts})")


def _pattern(connection: DuckDBPyConnection, folder: Path) -> str:
    check_folder(connection, folder)
    return sql_text(glob.escape(str(folder)))


def _columns(connection: DuckDBPyConnection) -> list[str]:
    return [name for name, *_ in connection.execute("describe raw.records").fetchall()]
