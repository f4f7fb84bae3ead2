"""Builds simulated runs of 10 kB answers on a Ray cluster with one and two one-core workers. Needs two quiet cores."""

import argparse
import os
import random
import shutil
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import orjson

from benchmarks import prose
from benchmarks.processes import PRISM, measure
from benchmarks.ray_nodes import Nodes, started
from prism_bench.building.build import build
from prism_bench.cluster.building import build_runs
from prism_bench.cluster.loading import load_on_cluster
from prism_bench.cluster.session import joined
from prism_core.storage.kept_open import kept_open
from prism_core.storage.parts import own_folder
from prism_ingest.options import LoadOptions

_ANSWER_BYTES = 10_000
_ESTIMATED_RUNS = 1000
_LEAST_SPEED_UP = 1.6
_MOST_DRIVER_SHARE = 0.2


@dataclass(frozen=True)
class Timing:
    runs: int
    workers: int
    distributed_wall: float
    """From the first file to the last run taken in, the driver's steps between them included."""
    driver_cpu: float
    """Of the whole command, marts included."""
    worker_cpu: float
    parts_mb: float


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cluster", description=__doc__)
    parser.add_argument("--runs", type=int, default=6, help="an even number, at least 4; each takes 470 MB of disk")
    parser.add_argument("--folder", type=Path, help="where to put the scratch files")
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2 or options.runs < 4 or options.runs % 2:
        parser.error("this needs two cores, and an even number of runs from 4")

    with tempfile.TemporaryDirectory(dir=options.folder) as name, started(RAY_worker_niceness="0") as nodes:
        folder = Path(name)
        os.environ.update(nodes.variables)
        files = _write_runs(folder, options.runs)
        nodes.add_worker(cores[0])
        _time(nodes, [_first_lines(files[0])], folder)  # fills the parse cache, and imports what the driver needs
        one = _time(nodes, files, folder)
        nodes.add_worker(cores[1])
        two, few = _time(nodes, files, folder), _time(nodes, files[:2], folder)
        _print_results(one, two, few, files[0].stat().st_size / 1e6)


def _write_runs(folder: Path, count: int) -> list[Path]:
    """Write one file a run, as for checkpoints of a model. Each answer follows its own 10 kB of reasoning."""
    short = folder / "short.jsonl"
    measure(*PRISM, "simulate", short, "--models", count)
    generator = random.Random(1)
    by_model: dict[str, list[dict[str, object]]] = {}
    for record in map(orjson.loads, short.read_bytes().splitlines()):
        by_model.setdefault(record["model"], []).append(record)
    for model, records in by_model.items():
        with (folder / f"{model}.jsonl").open("wb") as file:
            for record in records:
                answer = f"<think>{prose.text(generator, _ANSWER_BYTES)}</think>\n\n{record['raw_response']}"
                file.write(orjson.dumps(record | {"raw_response": answer}, option=orjson.OPT_APPEND_NEWLINE))
    os.sync()  # so that no measurement pays for this writing
    return [folder / f"{model}.jsonl" for model in by_model]


def _first_lines(file: Path) -> Path:
    with file.open("rb") as lines:
        file.with_name("first.jsonl").write_bytes(b"".join(lines.readlines(100 * _ANSWER_BYTES)))
    return file.with_name("first.jsonl")


def _time(nodes: Nodes, files: list[Path], folder: Path) -> Timing:
    """Take the steps of `prism run --cluster` on a new warehouse."""
    print(f"Measuring {len(files)} run(s) on {len(nodes.workers)} worker(s)", file=sys.stderr)
    warehouse = folder / "new" / "w.duckdb"
    driver_before = time.process_time()
    with kept_open(warehouse), joined(nodes.address, warehouse) as cluster:
        workers_before, started_at = _worker_cpu(nodes), time.perf_counter()
        load_on_cluster(cluster, files, warehouse, LoadOptions(progress=False))
        build_runs(cluster, warehouse)
        wall = time.perf_counter() - started_at
        worker_cpu = sum(seconds - workers_before.get(pid, 0) for pid, seconds in _worker_cpu(nodes).items())
        build(warehouse)
    driver_cpu = time.process_time() - driver_before
    parts_mb = sum(part.stat().st_size for part in own_folder(warehouse).rglob("*.parquet")) / 1e6
    shutil.rmtree(warehouse.parent)
    return Timing(len(files), len(nodes.workers), wall, driver_cpu, worker_cpu, parts_mb)


def _worker_cpu(nodes: Nodes) -> dict[int, float]:
    return {pid: seconds for node in nodes.workers for pid, seconds in node.processes().items()}


def _print_results(one: Timing, two: Timing, few: Timing, run_mb: float) -> None:
    print("| runs | workers | distributed part, wall s | workers' CPU s | driver's CPU s |\n|--:|--:|--:|--:|--:|")
    for each in (one, two, few):
        seconds = (each.distributed_wall, each.worker_cpu, each.driver_cpu)
        print(f"| {each.runs} | {each.workers} | {' | '.join(f'{value:.1f}' for value in seconds)} |")
    added = two.runs - few.runs
    driver, worker = (two.driver_cpu - few.driver_cpu) / added, (two.worker_cpu - few.worker_cpu) / added
    speed_up, share = one.distributed_wall / two.distributed_wall, driver / worker
    print(
        f"\nTwo workers are {speed_up:.2f} times as fast as one (target {_LEAST_SPEED_UP}: "
        f"{'met' if speed_up >= _LEAST_SPEED_UP else 'NOT met'}). An added run of {run_mb:.0f} MB costs the workers "
        f"{worker:.1f} CPU seconds and the driver {driver:.2f}, a share of {share:.2f} (target {_MOST_DRIVER_SHARE}: "
        f"{'met' if share <= _MOST_DRIVER_SHARE else 'NOT met'}), and leaves {two.parts_mb / two.runs:.0f} MB of parts."
    )
    print(f"\n| estimate for {_ESTIMATED_RUNS:,} runs | workers, min | driver, min | total, min |\n|---|--:|--:|--:|")
    for cores in (16, 128):
        # The workers' whole cost, start-ups included; the driver's is taken to overlap none of it.
        shared, serial = _ESTIMATED_RUNS * two.worker_cpu / two.runs / cores / 60, _ESTIMATED_RUNS * driver / 60
        print(f"| {cores} cores | {shared:.0f} | {serial:.0f} | {shared + serial:.0f} |")


if __name__ == "__main__":
    main()
