"""A series' folder of runs. A run reaches the top of it only when it is finished."""

import gzip
import json
import os
import shutil
import zlib
from contextlib import suppress
from datetime import date
from pathlib import Path

from prism_core.errors import InputError

_SUFFIX = ".jsonl.gz"
_REPLACED = f"{_SUFFIX}.replaced"  # `prism run` on the folder passes over this ending


class Archive:
    """`RUN.jsonl.gz` is finished, `unfinished/RUN.jsonl` is not, and `latest.meta.json` names the last to finish.

    `replaced/` keeps the runs that an edit of the study has replaced, each with a note of its successor.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._latest = folder / "latest.meta.json"
        self._replaced = folder / "replaced"

    def finished(self) -> dict[str, Path]:
        return _by_run(self._folder, _SUFFIX)

    def replaced(self) -> dict[str, Path]:
        return _by_run(self._replaced, _REPLACED)

    def newest_first(self) -> list[str]:
        """Return the finished runs in the warehouse's order, which is by their start."""
        return sorted(self.finished(), key=lambda run_id: (self.started_at(run_id), run_id), reverse=True)

    def started_at(self, run_id: str) -> str:
        path = self._folder / f"{run_id}{_SUFFIX}"
        try:
            with gzip.open(path) as file:
                return str(json.loads(file.readline())["timestamp"])
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged, or is not a collected run. Restore it, or move it away.") from error

    def successor(self, run_id: str) -> str:
        """Return the run that stands in this one's place today, which is usually itself."""
        for _ in self.replaced():
            with suppress(OSError, ValueError, KeyError, TypeError):
                run_id = json.loads((self._replaced / f"{run_id}.meta.json").read_bytes())["replaced_by"]
        return run_id

    def unfinished_path(self, run_id: str) -> Path:
        return self._folder / "unfinished" / f"{run_id}.jsonl"

    def unfinished(self) -> str | None:
        return min((path.stem for path in (self._folder / "unfinished").glob("*.jsonl")), default=None)

    def finished_since(self, begun: date, today: date) -> str | None:
        """Return the last run to finish, if that was on a day of this round. It is not to be paid for twice."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            latest = json.loads(self._latest.read_text(encoding="utf-8"))
            if begun <= date.fromisoformat(latest["finished_on"]) <= today and latest["run_id"] in self.finished():
                return str(latest["run_id"])
        return None

    def start(self, run_id: str, lines: str) -> None:
        """Begin an unfinished run with these lines: all of them, or after a kill none."""
        path = self.unfinished_path(run_id)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".draft").write_bytes(lines.encode())
        path.with_suffix(".draft").replace(path)

    def finish(self, run_id: str, day: date) -> None:
        """Compress a run into place. The plain file goes last, so a kill at any point only repeats this step."""
        self._pack(run_id, self._folder / f"{run_id}{_SUFFIX}")
        latest = {"run_id": run_id, "finished_on": day.isoformat()}
        self._latest.write_text(json.dumps(latest) + "\n", encoding="utf-8")
        self._remove_unfinished(run_id)

    def replace(self, run_id: str, by: str) -> None:
        """Set a run aside, finished or not. Its answers can still be reused."""
        self._replaced.mkdir(exist_ok=True)
        (self._replaced / f"{run_id}.meta.json").write_text(json.dumps({"replaced_by": by}) + "\n", encoding="utf-8")
        target = self._replaced / f"{run_id}{_REPLACED}"
        if path := self.finished().get(run_id):
            path.replace(target)
        else:
            self._pack(run_id, target)
        self._remove_unfinished(run_id)

    def _pack(self, run_id: str, target: Path) -> None:
        source = self.unfinished_path(run_id)
        draft = source.with_suffix(".draft")
        with source.open("rb") as plain, draft.open("wb") as file:
            with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
                shutil.copyfileobj(plain, packed)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)

    def _remove_unfinished(self, run_id: str) -> None:
        source = self.unfinished_path(run_id)
        source.unlink(missing_ok=True)
        source.with_name(f"{source.name}.lock").unlink(missing_ok=True)


def _by_run(folder: Path, suffix: str) -> dict[str, Path]:
    return {path.name.removesuffix(suffix): path for path in sorted(folder.glob(f"*{suffix}"))}
