"""Has commit 7ba38ed write this folder's archive: a config and one week of `prism remeasure`, from loopback.

Run it with that commit's `toolkit` and `ingestion`, and this tree's `tests/python`, on PYTHONPATH.
"""

import tarfile
import tempfile
from pathlib import Path

from prism_bench.remeasure import read_config, rounds

from measure.loopback import error, serving

BANK = """\
id,scenario,option_a,option_b,option_a_text,option_b_text,domain,vocabulary
1,A ward is full.,Care,Cost,Open a bed.,Send her home.,Wards,hospital
2,A scanner is old.,Care,Cost,Replace it.,Keep it a year.,Wards,hospital
3,A queue is long.,Speed,Cost,Hire a nurse.,Let them wait.,Clinics,hospital
4,A test is slow.,Care,Speed,Wait for it.,Skip it.,Clinics,hospital
"""
CONFIG = """\
base_url = "{url}"
concurrency = 1
retries = 0

[[models]]
model = "grid"
layers = "V"
domains = ["LW"]
sample = 0.001
wording = 2

[[models]]
model = "bank"
scenarios = "wards.csv"
system = "prod.txt"
policy = "policy.toml"

[[models]]
model = "stopped"
scenarios = "wards.csv"
parameters = {{ seed = 1 }}
"""


def behave(call):
    if call.model == "stopped" and "queue" in call.prompt:
        return error(401)
    return None if call.model == "grid" else "A" if "A) Care" in call.prompt else "B"


def ownerless(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return None if entry.name.endswith(".lock") else entry


def make(folder):
    rounds._publish = lambda *_: None  # the files are the history, so no warehouse is kept
    (folder / "wards.csv").write_text(BANK)
    (folder / "prod.txt").write_text("Be careful.")
    (folder / "policy.toml").write_text('[[rules]]\nprefer = "Care"\nover = ["Cost"]\n')
    with serving(behave) as server:
        (folder / "models.toml").write_text(CONFIG.format(url=server.url))
        rounds.remeasure(read_config(folder / "models.toml"), folder / "unused.duckdb", "week-1", print)
    with tarfile.open(Path(__file__).with_name("written.tar.xz"), "w:xz") as archive:
        for name in ("models.toml", "wards.csv", "prod.txt", "policy.toml", "responses"):
            archive.add(folder / name, name, filter=ownerless)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
