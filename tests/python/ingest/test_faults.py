"""Kills, full disks and oversized input, each in a process of its own."""

import gzip
import json
import os
import signal
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest.reading import jsonl, query, read
from prism_core.errors import InputError
from prism_ingest.load import load
from prism_ingest.readers import limits
from support import record, write_jsonl

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

SCRIPT = """
import os, resource, signal, sys
from pathlib import Path
from prism_core.errors import PrismError
from prism_ingest.load import load
{prelude}
for source in sys.argv[2:]:
    try:
        print("loaded", load([source], Path(sys.argv[1])).records)
    except PrismError as error:
        print(error.exit_code, error)
"""
STORED = "select file_id, count(*) from raw.records group by all order by all"


def load_apart(prelude, warehouse, *sources, **arguments):
    command = [sys.executable, "-c", SCRIPT.format(prelude=prelude), warehouse, *sources]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **arguments)


@pytest.mark.slow
@pytest.mark.parametrize(
    "victim",
    ["from dlt import Pipeline; Pipeline.load", "from prism_ingest.loading.ledger import Ledger; Ledger.commit"],
)
def test_a_killed_load_leaves_nothing_that_the_next_one_keeps(tmp_path, victim):
    warehouse = tmp_path / "w.duckdb"
    killed = write_jsonl(tmp_path / "a.jsonl", [record(), record(), {}])
    result = load_apart(f"{victim} = lambda *_: os.kill(os.getpid(), signal.SIGKILL)", warehouse, killed)
    assert result.returncode == -signal.SIGKILL
    assert query(warehouse, STORED) == ([(1, 2)] if "commit" in victim else [])
    load([write_jsonl(tmp_path / "b.jsonl", [record(variant=2)])], warehouse)
    load([killed], warehouse)
    assert query(warehouse, STORED) == [(1, 1), (2, 2)]
    assert query(warehouse, "select file_id from raw.rejections") == [(2,)]
    assert not list(tmp_path.glob("w.duckdb.work/*"))


@pytest.mark.slow
def test_a_full_disk_is_explained_and_the_same_command_then_works(tmp_path):
    warehouse = tmp_path / "w.duckdb"
    load([write_jsonl(tmp_path / "first.jsonl", [record()])], warehouse)
    path = write_jsonl(tmp_path / "a.jsonl", [record(raw_response=os.urandom(500).hex()) for _ in range(2000)])
    # The disk fills while dlt stages the rows, and then while DuckDB stores them.
    prelude = """
import dlt
def full():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, resource.RLIM_INFINITY))
steps, extract, store = iter([True, False]), dlt.Pipeline.extract, dlt.Pipeline.load
def extract_on_full_disk(*given, **named):
    resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    if next(steps):
        full()
    return extract(*given, **named)
dlt.Pipeline.extract = extract_on_full_disk
dlt.Pipeline.load = lambda self: full() or store(self)
"""
    result = load_apart(prelude, warehouse, path, path)
    messages = result.stdout.splitlines()
    assert [message[0] == "1" and "Free some space" in message for message in messages] == [True, True], result
    assert "Traceback" not in result.stderr
    load([path], warehouse)
    assert query(warehouse, STORED) == [(1, 1), (2, 2000)]


def test_dlt_keeps_to_the_work_folder_and_off_the_network(tmp_path):
    home = tmp_path / "home"
    (home / ".dlt").mkdir(parents=True)
    (home / ".dlt" / "config.toml").write_text("not toml [")
    prelude = """
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print(event, flush=True)
        os._exit(1)
    if event in ("open", "os.mkdir") and any(part in str(arguments[0]) for part in ("/.dlt", "/var/dlt")):
        print(event, arguments[0])
sys.addaudithook(watch)
"""
    path = write_jsonl(tmp_path / "a.jsonl", [record()])
    environment = os.environ | {"HOME": str(home), "NORMALIZE__PARQUET_NORMALIZER__ADD_DLT_LOAD_ID": "true"}
    result = load_apart(prelude, tmp_path / "w.duckdb", path, cwd=home, env=environment)
    assert (result.stdout, result.returncode) == ("loaded 1\n", 0)
    assert [each.name for each in home.rglob("*")] == [".dlt", "config.toml"]
    assert ("_dlt_load_id",) not in query(tmp_path / "w.duckdb", "select column_name from (describe raw.records)")


def test_a_load_leaves_the_users_own_dlt_settings_in_force(tmp_path, monkeypatch):
    import dlt

    monkeypatch.setenv("RUNTIME__DLTHUB_TELEMETRY", "false")
    monkeypatch.setenv("LOAD__WORKERS", "7")
    before = dict(os.environ)
    load([write_jsonl(tmp_path / "a.jsonl", [record()])], tmp_path / "w.duckdb")
    assert (dlt.config["load.workers"], dict(os.environ)) == (7, before)


@pytest.mark.slow
def test_oversized_input_is_refused_under_a_memory_cap(tmp_path):
    good = jsonl(record()).encode()
    too_long, too_packed = "the record is longer than the limit of 8 MiB", "unpacks to more than the limit"
    gigabytes = gzip.compress(b"\n" * 2**24, 6) * 256
    files = {
        "endless line": (good + b'{"raw_response": "', f"line 2: {too_long}"),
        "endless element": (b'[{"raw_response": "', f"line 1: {too_long}"),
        "endless cell": (b"model,option_a\nm,", f"line 2: {too_long}"),
        "endless zeros": (b"", "first line is longer"),
        "packed lines": (gzip.compress(good) + gigabytes, too_packed),
        "packed rows": (gzip.compress(b"model,option_a\n") + gigabytes, too_packed),
        "brackets": (b"[" * 5_000_000, "nested deeper than the limit"),
        "junk": (b"[" + b"0," * 5_000_000, "No usable record"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
        if name.startswith("endless"):
            os.truncate(tmp_path / name, 2**27)  # sparse, so it takes no disk
    repeated = pa.DictionaryArray.from_arrays(pa.repeat(0, 500), ["a" * 4_000_000])
    columns = {name: pa.repeat(value, 500) for name, value in record().items()} | {"raw_response": repeated}
    pq.write_table(pa.table(columns), tmp_path / "parquet", compression="zstd", store_schema=False)
    files["parquet"] = (b"", too_packed)
    prelude = "resource.setrlimit(resource.RLIMIT_DATA, (2**30,) * 2)"
    result = load_apart(prelude, tmp_path / "w.duckdb", *(tmp_path / name for name in files))
    for message, (_, cause) in zip(result.stdout.splitlines(), files.values(), strict=True):
        assert message.startswith("2 Cannot load")
        assert cause in message


@pytest.mark.parametrize("neighbours", [1, 1000])
def test_nesting_beyond_the_limit_rejects_its_record(neighbours):
    def nested(levels):
        return json.dumps(record(deep="HERE")).replace('"HERE"', "[" * (levels - 1) + "]" * (levels - 1)) + "\n"

    result = read(nested(limits.NESTING) + nested(limits.NESTING + 1) + nested(500_000) + jsonl(record()) * neighbours)
    assert result.rejected_lines == [2, 3]
    assert all("nested deeper" in each["reason"] for each in result.rejections)


def test_a_long_answer_within_the_limit_is_kept_whole():
    answer = "a" * (limits.RECORD_BYTES - 1000)
    assert read(jsonl(record(raw_response=answer))).column("raw_response") == [answer]
    with pytest.raises(InputError, match="line 1: the record is longer"):
        read(jsonl(record(raw_response=answer + "a" * 1000)))
