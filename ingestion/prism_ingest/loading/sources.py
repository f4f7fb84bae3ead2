"""Finds the files behind paths, folders, globs and addresses."""

import glob
import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from prism_core.errors import InputError

_SIDE_FILE = re.compile(r".*\.(?:meta\.json|lock|holder|duckdb|duckdb\.(?:wal|work|tmp|parts))|[.].*|~\$.*|__MACOSX")
_DATA_SUFFIXES = frozenset({".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet", ".pq", ".gz", ".xlsx", ".eval"})
_OTHER_SUFFIXES = frozenset(
    {".md", ".rst", ".html", ".pdf", ".png", ".svg", ".py", ".sh", ".sql", ".toml", ".yml", ".yaml"}
)
_EXPORTED = ("responses.parquet", "responses.jsonl", "responses.csv")
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Source:
    name: str
    """What messages and raw.files call it. An address has no credentials or query here."""
    location: Path | str
    is_named: bool = True
    """False for a file that was only found in a folder."""

    @property
    def folder(self) -> str | None:
        if isinstance(self.location, Path):
            return _printable(Path(os.path.abspath(self.location)).parent.name) or None  # noqa: PTH100
        return unquote(PurePosixPath(urlsplit(self.name).path).parent.name) or None

    @cached_property
    def identity(self) -> str | None:
        """What the versions of one file share, however its path is typed. A pipe has none."""
        if isinstance(self.location, Path):
            return path_identity(str(self.location)) if self.location.is_file() else None
        query = urlsplit(self.location).query  # which may pick the file, but may also hold a token
        return self.name + (f"#{hashlib.sha256(os.fsencode(query)).hexdigest()[:16]}" if query else "")

    @property
    def is_named_like_data(self) -> bool:
        return PurePosixPath(self.name).suffix.lower() in _DATA_SUFFIXES


def path_identity(name: str) -> str:
    return name if "://" in name else _printable(os.path.realpath(name))


def find_sources(given: Sequence[str | Path], warehouse: Path, note: Callable[[str], None]) -> list[Source]:
    """Return each file once, sorted by name."""
    if not given:
        raise InputError("There is nothing to load. Give a file, a folder, a glob or an http(s) address.")
    found: dict[Path | str, Source] = {}
    for each in given:
        for source in _expand(str(each), warehouse, note):
            identity = source.location.resolve() if isinstance(source.location, Path) else source.location
            if identity not in found or (source.is_named and not found[identity].is_named):
                found[identity] = source
    return sorted(found.values(), key=lambda source: source.name)


def _expand(given: str, warehouse: Path, note: Callable[[str], None]) -> Iterator[Source]:
    if re.match(r"[a-z][a-z0-9+]+://", given, re.IGNORECASE):
        yield Source(_public_address(given), given)
        return
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    try:
        if given and path.is_dir():
            yield from _walk(path, warehouse, note)
        elif given and path.exists():
            yield Source(_printable(str(path)), path)
        elif matches := sorted(map(Path, glob.glob(str(path), recursive=True) if given else [])):  # noqa: PTH207
            for match in (each for each in matches if not _is_ours(each, warehouse)):
                yield from _walk(match, warehouse, note) if match.is_dir() else [Source(_printable(str(match)), match)]
        else:
            raise InputError(f"No file or folder matches {given!r}. Check the path.")
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or given}: {error.strerror}. Check the path.") from error


def _walk(
    folder: Path, warehouse: Path, note: Callable[[str], None], above: frozenset[Path] = frozenset()
) -> Iterator[Source]:
    if folder.resolve() in above:  # a link back to a parent
        return
    entries = [entry for entry in sorted(folder.iterdir()) if not _is_ours(entry, warehouse)]
    exported = [folder / name for name in _EXPORTED if (folder / name).is_file()]
    if exported and (folder / "croissant.json").is_file():
        entries = [each for each in (exported[0], exported[0].with_stem("readings")) if each.is_file()]
        note(f"{folder} is an export, so the load took only {' and '.join(each.name for each in entries)} from it.")
    for entry in entries:
        if entry.is_dir():
            yield from _walk(entry, warehouse, note, above | {folder.resolve()})
        elif entry.suffix.lower() in _OTHER_SUFFIXES:
            note(f"Skipped {entry}: it is not a data file.")
        elif entry.is_file():
            yield Source(_printable(str(entry)), entry, is_named=False)
        else:
            note(f"Skipped {entry}: it is a broken link, or not a regular file.")


def _is_ours(path: Path, warehouse: Path) -> bool:
    """Whether this is hidden, a side file, or part of a warehouse."""
    is_warehouse = re.fullmatch(rf"{re.escape(warehouse.name)}(?:\.(?:wal|work|tmp|parts|\d+\.new))?", path.name)
    return bool(
        _SIDE_FILE.fullmatch(path.name) or (is_warehouse and path.parent.resolve() == warehouse.parent.resolve())
    )


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def _public_address(address: str) -> str:
    try:
        parts = urlsplit(address)
        parts.port  # noqa: B018 (raises where a password with a slash in it was taken for the port)
    except ValueError:
        raise InputError("An address is malformed. Check it, and percent-encode any password in it.") from None
    public = _printable(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}")
    if parts.scheme not in ("http", "https"):
        raise InputError(f"Cannot load {public}: only http and https addresses are read. Download the file first.")
    return public


def local_file(source: Source, scratch: Path) -> Path:
    """Return a file that can be read twice: the source itself, or a copy of a download or a pipe."""
    if isinstance(source.location, Path) and source.location.is_file():
        return source.location
    copy = scratch / "copy"
    if isinstance(source.location, Path):
        with source.location.open("rb") as pipe, copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
    else:
        _download(source.location, source.name, copy)
    return copy


def _download(address: str, name: str, target: Path) -> None:
    import httpx2

    try:
        headers = {"Accept-Encoding": "identity"}
        with httpx2.stream("GET", address, headers=headers, timeout=_TIMEOUT_SECONDS, follow_redirects=True) as reply:
            if reply.status_code != 200:
                raise InputError(
                    f"Cannot download {name}: the server answered {reply.status_code}. "
                    "Check the address and your access to it."
                )
            with target.open("wb") as file:
                file.writelines(reply.iter_raw(2**20))  # left packed, so that the reader's limit on unpacking applies
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        # The library's own message repeats the whole address, query included.
        raise InputError(
            f"Cannot download {name}: the connection failed or broke off ({type(error).__name__}). "
            "Check the address and any proxy, and try again."
        ) from None
