"""Saves a file whole or not at all."""

import os
from contextlib import suppress
from pathlib import Path

from prism_core.errors import PrismError


def save(path: Path, text: str) -> Path:
    """Write under another name first, so that a full disk or a kill leaves the last good file in place."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise PrismError(f"Cannot write {path}: {error.strerror}. Choose another place for it.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
    return path
