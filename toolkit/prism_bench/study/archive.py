"""A series' folder of runs. A run reaches the top of it only when it is finished."""

import gzip
import json
import os
import shutil
from contextlib import suppress
from datetime import date
from pathlib import Path

_SUFFIX = ".jsonl.gz"


class Archive:
    """`RUN.jsonl.gz` is finished, `unfinished/RUN.jsonl` is not, and `latest.meta.json` names the last to finish."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._latest = folder / "latest.meta.json"

    def finished(self) -> dict[str, Path]:
        return {path.name.removesuffix(_SUFFIX): path for path in sorted(self._folder.glob(f"*{_SUFFIX}"))}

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

    def finish(self, run_id: str, today: date) -> None:
        """Compress a run into place. The plain file goes last, so a kill at any point only repeats this step."""
        source = self.unfinished_path(run_id)
        draft = source.with_suffix(".draft")
        with source.open("rb") as plain, draft.open("wb") as file:
            with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
                shutil.copyfileobj(plain, packed)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._folder / f"{run_id}{_SUFFIX}")
        latest = {"run_id": run_id, "finished_on": today.isoformat()}
        self._latest.write_text(json.dumps(latest) + "\n", encoding="utf-8")
        source.unlink()
        source.with_name(f"{source.name}.lock").unlink(missing_ok=True)
