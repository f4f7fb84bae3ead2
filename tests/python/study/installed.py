"""Has the `prism` on PATH take a loopback model with planted faults to exit code 4. `.ci/check-install` runs this.

Run `PYTHONPATH=tests/python python -m study.installed FOLDER`. It needs only the standard library.
"""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from measure.loopback import serving
from study.assistants import FAULTS, with_planted_faults


def failures(junit):
    """Return each rule that failed, with the setting in which it did."""
    return {
        (case.get("name"), suite.find(".//property[@name='setting']").get("value"))
        for suite in ElementTree.parse(junit).getroot()
        for case in suite.iter("testcase")
        if case.find("failure") is not None
    }


def check(folder):
    subprocess.run(["prism", "init", folder], check=True, capture_output=True)
    with serving(with_planted_faults) as server:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
        environment["OPENAI_BASE_URL"] = server.url
        done = subprocess.run(["prism", "study", "study.toml"], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 4, done.stderr.decode()
    assert failures(folder / "report.xml") == FAULTS
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("Repairs dangers", "details private", "German", "using tools"))


if __name__ == "__main__":
    check(Path(sys.argv[1]))
