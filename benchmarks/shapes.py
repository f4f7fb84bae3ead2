"""Speed on small input, and on input with much prose, many files or many models."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, Target
from benchmarks.processes import Usage
from benchmarks.prose import quarter_explained, reasoned


def start(bench: Bench, release: Bench) -> Iterator[Target]:
    """540 records, and nothing to do"""
    source = bench.inputs.models(1, "jsonl")
    name, run = bench.prism("run, 540 records, empty cache", "run", source)

    def first_run() -> Usage:
        shutil.rmtree(Path(os.environ["XDG_CACHE_HOME"]), ignore_errors=True)
        return run()

    first, later, then = bench.measure(
        (name, first_run),
        bench.prism("run, 540 records", "run", source, keep="built"),
        release.prism("41b7649's run, 540 records", "run", source),
    )
    yield Target("run 540 records: CPU over 41b7649's", later.cpu_seconds / then.cpu_seconds, 1)
    yield Target("the same with an empty cache", first.cpu_seconds / then.cpu_seconds, None)
    for work, arguments in (("build, nothing to do", ["build"]), ("run, files already loaded", ["run", source])):
        [idle] = bench.measure(bench.prism(work, *arguments, start="built"))
        yield Target(f"{work}: CPU over a small run's", idle.cpu_seconds / later.cpu_seconds, None)


def prose(bench: Bench) -> Iterator[Target]:
    """10 studies in which a quarter of the answers are distinct 250-byte texts"""
    source = bench.inputs.reworded("explained.jsonl", bench.inputs.studies(10), quarter_explained())
    floor, load, run = bench.measure(
        bench.baseline("DuckDB read_json, 10 studies with prose", "duckdb", source),
        bench.prism("load, 10 studies with prose", "load", source),
        bench.prism("run, 10 studies with prose", "run", source, start=bench.without_gate()),
    )
    yield Target("load 10 studies with prose: CPU over DuckDB's", load.cpu_seconds / floor.cpu_seconds, 2)
    yield Target("run 10 studies with prose: CPU over DuckDB's", run.cpu_seconds / floor.cpu_seconds, 7)


def long(bench: Bench) -> Iterator[Target]:
    """4,500 answers of 50 kB"""
    source = bench.inputs.head(bench.inputs.studies(1), 4500)
    long_answers = bench.inputs.reworded("50-kB.jsonl", source, reasoned(50_000))
    short, wordy = bench.measure(
        bench.prism("run, 4,500 short answers", "run", source),
        bench.prism("run, 4,500 answers of 50 kB", "run", long_answers, start=bench.without_gate()),
    )
    yield Target("50 kB answers: CPU over short ones'", wordy.cpu_seconds / short.cpu_seconds, 2)
    yield Target("50 kB answers: peak memory", wordy.peak_gb, 1.5, " GB")


def files(bench: Bench) -> Iterator[Target]:
    """9,000 records in 1,000 files"""
    source = bench.inputs.head(bench.inputs.studies(1), 9000)
    one, some, many = bench.measure(
        bench.prism("load, 9,000 records in 1 file", "load", source),
        bench.prism("load, 9,000 records in 250 files", "load", bench.inputs.split(source, 250)),
        bench.prism("load, 9,000 records in 1,000 files", "load", bench.inputs.split(source, 1000)),
    )
    yield Target("load 1,000 files: CPU over one file's", many.cpu_seconds / one.cpu_seconds, 5)
    yield Target("load 1,000 files: CPU over 250 files'", many.cpu_seconds / some.cpu_seconds, 4)


def models(bench: Bench) -> Iterator[Target]:
    """comparing and exporting among 300 models"""
    for count in (30, 300):
        bench.prepare("run", bench.inputs.models(count), keep=f"{count} models")
    commands: dict[str, list[object]] = {"compare": ["sim-a", "sim-b"], "export": [bench.scratch / "export"]}
    compare_30, compare_300, export_30, export_300 = bench.measure(
        *(
            bench.prism(f"{command}, {count} models", command, *arguments, start=f"{count} models")
            for command, arguments in commands.items()
            for count in (30, 300)
        )
    )
    yield Target("compare two models: CPU among 300 over 30", compare_300.cpu_seconds / compare_30.cpu_seconds, 2)
    yield Target("export 300 models: CPU over 30 models'", export_300.cpu_seconds / export_30.cpu_seconds, 10)
    yield Target("export 300 models: peak memory", export_300.peak_gb, 1.5, " GB")


def thousand(bench: Bench) -> Iterator[Target]:
    """building 1,000 models"""
    for count in (100, 1000):
        bench.prepare("load", bench.inputs.models(count), keep=f"{count} loaded")
    hundred, many = bench.measure(
        *(bench.prism(f"build, {count:,} models", "build", start=f"{count} loaded") for count in (100, 1000))
    )
    yield Target("build 1,000 models: CPU over 100 models'", many.cpu_seconds / hundred.cpu_seconds, 12)
