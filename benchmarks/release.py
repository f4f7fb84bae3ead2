"""Installs the first release from this repository's history, with the libraries that it had locked."""

import subprocess
import sys
from pathlib import Path

RELEASE = "41b7649"


def install_release(folder: Path) -> Path:
    """Return the Python of a new environment that has the release."""
    print(f"Installing {RELEASE}", file=sys.stderr)
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", Path(__file__).parents[1], folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", RELEASE], cwd=folder, check=True)
    subprocess.run(
        ["uv", "sync", "--quiet", "--frozen", "--no-dev", "--python", sys.executable], cwd=folder, check=True
    )
    return folder / ".venv" / "bin" / "python"
