"""Copies the worked study into a folder, for the user to edit."""

import os
from pathlib import Path

from prism_core.errors import InputError

STUDY_FILE = "study.toml"
_WORKED = Path(__file__).with_name("worked")
_IGNORED = """\
# These can be made again from the folder `responses`, which is worth committing.
warehouse/
report.html
report.xml
drift.json
responses/**/*.lock
responses/**/*.draft
"""


def init_study(folder: str | os.PathLike[str]) -> list[Path]:
    """Write the worked study, and return its files. If the folder has any of them already, write nothing."""
    folder = Path(folder).expanduser()
    contents = {folder / _place(path): path.read_bytes() for path in sorted(_WORKED.rglob("*")) if path.is_file()}
    # A repository's own README and .gitignore must not keep a study out of it.
    if os.path.lexists(folder / "README.md"):
        contents[folder / "STUDY.md"] = contents.pop(folder / "README.md")
    if not os.path.lexists(folder / ".gitignore"):
        contents[folder / ".gitignore"] = _IGNORED.encode()
    if present := [str(path) for path in contents if os.path.lexists(path)]:
        raise InputError(f"Nothing was written, because it would replace {', '.join(present)}. Choose another folder.")
    try:
        for path in contents:
            path.parent.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            with path.open("xb") as file:
                file.write(content)
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}. Choose another folder.") from error
    return list(contents)


def _place(path: Path) -> Path:
    """Packaging tools leave out hidden folders, so `.github` is stored without its dot."""
    first, *rest = path.relative_to(_WORKED).parts
    return Path(".github" if first == "github" else first, *rest)
