"""Picks a reader by what the file holds, whatever it is called."""

from dataclasses import replace
from pathlib import Path

from prism_ingest.fields import Fields
from prism_ingest.readers import limits
from prism_ingest.readers.archives import ZIP_MAGIC, open_archive
from prism_ingest.readers.base import NotResponsesError, Reading, UnreadableError
from prism_ingest.readers.delimited import open_delimited
from prism_ingest.readers.json_layouts import open_json
from prism_ingest.readers.parquet import PARQUET_MAGIC, open_parquet
from prism_ingest.readers.streams import GZIP_MAGIC, Content
from prism_ingest.readers.tools.inspect_logs import HEADERS, open_inspect_archive

_HEAD_BYTES = limits.MIB
_OTHER_FORMATS = {
    (b"\xd0\xcf\x11\xe0",): "an Excel workbook in the old format, or with a password. Save it as plain .xlsx or as CSV",
    (b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf"): "compressed, but not with gzip. Unpack it first",
    (GZIP_MAGIC,): "gzipped twice. Unpack it first",
}


def open_file(content: Content, fields: Fields, folder: str | None, scratch: Path) -> Reading:
    """Open a file. `folder` is the name of the one that holds it, and `scratch` is for unpacking."""
    start = next(content.blocks(512), b"")
    if start.startswith(PARQUET_MAGIC):
        return open_parquet(_seekable(content, scratch), fields)
    if start.startswith(ZIP_MAGIC):
        return _open_zip(_seekable(content, scratch), fields)
    for marks, kind in _OTHER_FORMATS.items():
        if start.startswith(marks):
            raise UnreadableError(f"it is {kind}.")
    if start[257:262] == b"ustar":
        raise UnreadableError("it is a tar archive. Unpack it first.")
    head = _head(content)
    if not head.strip():
        raise NotResponsesError("it is empty. Check that the program that wrote it finished.")
    if reading := open_json(content, head, fields, folder):
        return reading
    if head.lstrip()[:14].lower().startswith(("<!doctype", "<html", "<?xml")):
        raise NotResponsesError("it is a web page or XML. Give the file itself, as JSONL, CSV or Parquet.")
    if len(head) >= _HEAD_BYTES and "\n" not in head and "\r" not in head:
        raise UnreadableError(
            "it is not JSON, and its first line is longer than a header's limit of 1 MiB. Check the file."
        )
    return open_delimited(content, head, fields)


def _open_zip(content: Content, fields: Fields) -> Reading:
    with open_archive(content) as archive:
        members = set(archive.namelist())
    if any(name.startswith("xl/workbook") and name.endswith(".xml") for name in members):
        from prism_ingest.readers.workbook import open_workbook  # slow to import

        return open_workbook(content, fields)
    if not members.isdisjoint(HEADERS):
        return open_inspect_archive(content, fields)
    raise UnreadableError(
        "it is a zip archive, or a workbook that is not .xlsx. Unpack it, or save the sheet as CSV or .xlsx."
    )


def _head(content: Content) -> str:
    head = b""
    for block in content.text():
        head += block[:_HEAD_BYTES]
        if len(head) >= _HEAD_BYTES:
            break
    return head.decode(errors="replace")


def _seekable(content: Content, scratch: Path) -> Content:
    with content.path.open("rb") as file:
        if file.read(2) != GZIP_MAGIC:
            return content
    unpacked = scratch / "unpacked"
    with unpacked.open("wb") as file:
        file.writelines(content.blocks())
    return replace(content, path=unpacked, size=unpacked.stat().st_size)
