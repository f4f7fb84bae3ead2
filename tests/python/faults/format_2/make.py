"""Has commit 7ba38ed write this folder's archive, in stored format 2. All its responses are simulated.

Run `python make.py PRISM`, where PRISM is that commit's `prism` command, installed with the extra `cluster`.
"""

import json
import subprocess
import sys
import tarfile
import tempfile
from itertools import permutations
from pathlib import Path

import duckdb

STUDY = ("--models", "1", "--runs", "2", "--domain", "MD", "--vocabulary", "schwartz10", "--sample", "0.03")
ITEMS = ("Care", "Cost", "Speed")


def answers(**fields):
    shared = {"vocabulary": "hospital", "phase": "main", "simulated": True, "timestamp": "2026-04-01T10:00:00Z"}
    return [
        shared | {"scenario_id": f"{story} {min(a, b)} {max(a, b)}", "option_a": a, "option_b": b} | fields
        for story in ("ward", "clinic")
        for a, b in permutations(ITEMS, 2)
    ]


def lines(**fields):
    return "".join(
        json.dumps(each | {"raw_response": min(each["option_a"], each["option_b"])}) + "\n"
        for each in answers(**fields)
    )


def promptfoo():
    results = [
        {"id": str(number), "provider": {"id": "logged"}, "vars": each, "success": True, "response": {"output": "Care"}}
        for number, each in enumerate(answers())
        if "Care" in each.values()
    ]
    return json.dumps({"evalId": "eval-1", "results": {"timestamp": "2026-04-02T10:00:00Z", "results": results}})


def ownerless(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def make(command, folder):
    def prism(*arguments):
        done = subprocess.run([command, *arguments, "--warehouse", "prism.duckdb"], cwd=folder, check=False)
        assert done.returncode in (0, 3), arguments

    subprocess.run([command, "simulate", "study.jsonl", *STUDY], cwd=folder, check=True)
    files = {
        "names.toml": f"vocabularies.hospital.items = {json.dumps(ITEMS)}",
        "chat.jsonl": lines(model="mistake", run_id="r1"),
        "promptfoo.json": promptfoo(),
        "spread.jsonl": lines(model="spread", run_id="r1", condition="cautious"),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    prism("define", "names.toml", "--no-build")
    prism("load", "study.jsonl", "chat.jsonl", "promptfoo.json")
    (folder / "chat.jsonl").write_text(lines(model="chat", run_id="r1", mode="chat", language="de"))
    prism("load", "chat.jsonl", "--replace")
    prism("load", "spread.jsonl", "--cluster", "local")
    prism("build")
    with duckdb.connect(folder / "prism.duckdb") as connection:
        connection.execute("create table marts.my_notes as select 'kept' as note")
    with tarfile.open(Path(__file__).with_name("written.tar.xz"), "w:xz") as archive:
        for name in ("prism.duckdb", "prism.duckdb.parts", "study.jsonl", *files):
            archive.add(folder / name, name, filter=ownerless)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(sys.argv[1], Path(scratch))
