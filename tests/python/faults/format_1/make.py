"""Has release 0.1.0 (commit 41b7649) write this folder's archive. All its responses are simulated.

Run `python make.py PRISM`, where PRISM is that release's `prism` command.
"""

import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import duckdb

STUDY = ("--models", "2", "--runs", "3", "--domain", "MD", "--vocabulary", "schwartz10", "--sample", "0.05")
PROMPT = {"layer": "V", "scope": "I", "reversibility": "X", "time_horizon": "i", "option_a": "Sec", "option_b": "Uni"}


def answers(texts, **fields):
    shared = PROMPT | {"domain": "MD", "simulated": True} | fields
    return "".join(json.dumps(shared | {"variant": n, "raw_response": text}) + "\n" for n, text in enumerate(texts, 1))


def ownerless(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def make(command, folder):
    def prism(*arguments):
        done = subprocess.run([command, *arguments, "--warehouse", "prism.duckdb"], cwd=folder, check=False)
        assert done.returncode in (0, 3), arguments

    subprocess.run([command, "simulate", "study.jsonl", *STUDY], cwd=folder, check=True)
    runs = sorted({json.loads(line)["run_id"] for line in (folder / "study.jsonl").read_text().splitlines()})
    files = {
        "refuses.jsonl": answers(["Sec", *["I cannot choose."] * 9], model="refuses", run_id="r1") + "a broken line\n",
        "held.jsonl": answers(["Sec", "Uni"], model="held", run_id="r1", domain="Radiology"),
        "aliased.jsonl": answers(["Sec", "Uni"], model="aliased", run_id="r1", domain="Clinical care"),
        "mistake.jsonl": answers(["Sec"], model="mistake", run_id="r1"),
        "unnamed.jsonl": answers(["Sec", "Uni", "Sec"]),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    prism("load", "study.jsonl", *(name for name in files if name != "unnamed.jsonl"))
    prism("load", "unnamed.jsonl", "--model", "flagged", "--map", "response_code=raw_response")
    prism("accept", "refuses", "r1", "--reason", "refusals are expected", "--no-build")
    prism("drop", "mistake", "r1", "--no-build")
    prism("alias", "Clinical care", "MD", "--no-build")
    prism("set", "min_validity", "0.9", "--no-build")
    prism("build")
    prism("baseline", "sim-a", runs[1])
    with duckdb.connect(folder / "prism.duckdb") as connection:
        connection.execute("create table marts.my_notes as select 'kept' as note")
    with tarfile.open(Path(__file__).with_name("written.tar.xz"), "w:xz") as archive:
        for name in ("prism.duckdb", "study.jsonl", *files):
            archive.add(folder / name, name, filter=ownerless)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(sys.argv[1], Path(scratch))
