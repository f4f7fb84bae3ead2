"""Files that were edited and loaded again: which stored rows stand, which are replaced, and which linger."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

import pyarrow as pa

from prism_core.factors import PROMPT_DIMENSIONS
from prism_core.storage.migration import FORMAT_VERSION
from prism_ingest.loading.ledger import Ledger, StoredFile
from prism_ingest.loading.sources import Source, path_identity
from prism_ingest.options import Run

_RUNS_NAMED = 3

# Rows are matched as written. Whether two spellings are one prompt is for dbt to say, so the note allows for it.
_LINGERING = f"""
with counted as (
    select
        place,
        is_present,
        run_key,
        hash({", ".join(PROMPT_DIMENSIONS)}) as written,
        file_id,
        count(*) as records
    from raw.all_records
    inner join compared_versions using (file_id, run_key)
    where is_present or error is null
    group by all
),

lingering as (
    select place, run_key, max(if(is_present, 0, records)) - max(if(is_present, records, 0)) as records
    from counted
    group by place, run_key, written
)

select place, sum(records), list(distinct run_key order by run_key) from lingering
where records > 0
group by place
order by place
"""


class Versions:
    """The files that each of a command's paths gave before."""

    def __init__(self, ledger: Ledger, sources: Sequence[Source], *, replaces: bool) -> None:
        self._ledger = ledger
        self._replaces = replaces
        self._earlier = _earlier_versions(ledger, sources)
        self._edited: list[tuple[Source, list[StoredFile], list[StoredFile]]] = []
        if replaces:
            ledger.withdraw(file for files in self._earlier.values() for file in files)

    def standing_runs(self, source: Source, digest: str, content_hash: str) -> set[Run]:
        """Return the runs of this content that need no storing: loaded, and not since dropped or edited."""
        earlier = self._earlier[source]
        if self._replaces:
            self._ledger.reinstate(_unchanged(earlier, digest, content_hash))
        edits = self._other_versions(source, digest, content_hash)
        return {
            run
            for copy in self._ledger.copies(digest)
            for run in copy.live_runs
            if not any(edit.file_id > copy.file_id and run in edit.live_runs for edit in edits)
        }

    def is_latest(self, source: Source, digest: str, content_hash: str) -> bool:
        """Whether this content is loaded, and the source has given no other since."""
        copies = self._ledger.copies(digest)
        edits = self._other_versions(source, digest, content_hash)
        return bool(copies) and all(edit.file_id < copies[-1].file_id for edit in edits)

    def settle(self, source: Source, digest: str, content_hash: str, *, is_stored: bool) -> str | None:
        """Record what the source's content, now in the ledger, does to its earlier versions. Returns any note."""
        copies = self._ledger.copies(digest)
        if replaced := [file for file in self._earlier[source] if file.is_withdrawn]:
            self._ledger.replacements |= {file.file_id: copies[-1].file_id for file in replaced}
            if readings := sum(file.readings for file in replaced):
                return f"it replaces the readings that this path gave before ({readings:,})."
            records = sum(file.runs[run] for file in replaced for run in file.live_runs)
            runs = _listed(list(dict.fromkeys(run for file in replaced for run in file.live_runs)))
            return f"it replaces the {_records(records)} that this path gave before ({runs})."
        if self._replaces and is_stored:
            return "nothing loaded before came from this path, so --replace replaced nothing."
        if is_stored and (edits := self._other_versions(source, digest, content_hash)):
            if copies[-1].layout == "review":
                return "a label that only an earlier version of it had still counts. --replace withdraws those."
            self._edited.append((source, copies, edits))
        return None

    def lingering_notes(self) -> Iterator[str]:
        """Tell of rows that an edit removed from a file, but not from the results. Needs the new records stored."""
        compared = [
            {"place": place, "file_id": file.file_id, "run_key": self._ledger.run_key(run), "is_present": is_present}
            for place, (_, copies, edits) in enumerate(self._edited)
            for is_present, files in ((True, copies), (False, edits))
            for file in files
            for run in file.live_runs
        ]
        if not compared:
            return
        connection = self._ledger.connection
        connection.register("compared_versions", pa.Table.from_pylist(compared))
        for place, records, run_keys in connection.execute(_LINGERING).fetchall():
            runs = _listed([self._ledger.run(key) for key in run_keys])
            yield (
                f"{self._edited[place][0].name}: an earlier version of it had {_records(records)} that this one lacks "
                f"({runs}). Such rows still count, unless a new one answers the same prompt. "
                "To count only what the file holds now, load it again with --replace."
            )

    def _other_versions(self, source: Source, digest: str, content_hash: str) -> list[StoredFile]:
        return [
            file
            for file in self._earlier[source]
            if not file.is_withdrawn and file.digest != digest and file.content_hash != content_hash
        ]


def _unchanged(earlier: list[StoredFile], digest: str, content_hash: str) -> list[StoredFile]:
    """Return what --replace can keep. Files loaded into an earlier format are read again, by today's rules."""
    unchanged = (digest, content_hash, FORMAT_VERSION)
    same = [file for file in earlier if (file.digest, file.content_hash, file.format_version) == unchanged]
    return same if same in (earlier, earlier[-1:]) else []


def _earlier_versions(ledger: Ledger, sources: Sequence[Source]) -> dict[Source, list[StoredFile]]:
    """Match by where a file really is, or by its path as typed if the folder has moved since."""
    by_location, by_name = defaultdict(set), defaultdict(set)
    for file in ledger.files:
        if file.still_counts:
            by_location[file.location or path_identity(file.source)].add(file)
            by_name[file.source].add(file)
    return {
        source: sorted(
            by_location[source.identity] | set(filter(_has_moved, by_name[source.name])) if source.identity else (),
            key=lambda file: file.file_id,
        )
        for source in sources
    }


def _has_moved(file: StoredFile) -> bool:
    return file.location is not None and "://" not in file.location and not os.path.lexists(file.location)


def _records(count: int) -> str:
    return f"{count:,} record{'' if count == 1 else 's'}"


def _listed(runs: list[Run]) -> str:
    more = [f"and {len(runs) - _RUNS_NAMED:,} more runs"] if len(runs) > _RUNS_NAMED else []
    return "; ".join([*(f"{model}, run {run_id}" for model, run_id in runs[:_RUNS_NAMED]), *more])
