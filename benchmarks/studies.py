"""Speed and memory as responses grow, against DuckDB, dlt and pandas."""

from collections.abc import Iterator

from benchmarks.bench import Bench, Target
from benchmarks.prose import reasoned


def ten(bench: Bench) -> Iterator[Target]:
    """10 studies of JSONL, against DuckDB"""
    source = bench.inputs.studies(10)
    floor, load, run = bench.measure(
        bench.baseline("DuckDB read_json, 10 studies", "duckdb", source),
        bench.prism("load, 10 studies", "load", source),
        bench.prism("run, 10 studies", "run", source),
    )
    yield Target("load 10 studies: CPU over DuckDB's", load.cpu_seconds / floor.cpu_seconds, 2)
    yield Target("run 10 studies: CPU over DuckDB's", run.cpu_seconds / floor.cpu_seconds, 7)
    yield Target("run 10 studies: peak memory", run.peak_gb, None, " GB")


def small(bench: Bench) -> Iterator[Target]:
    """1 and 10 studies of JSONL, against dlt and pandas"""
    one, many = bench.inputs.studies(1), bench.inputs.studies(10)
    run_10, script, load_1, run_1, run_lines = bench.measure(
        bench.prism("run, 10 studies beside pandas", "run", many),
        bench.baseline("pandas script, 10 studies", "pandas", many),
        bench.prism("load, 1 study", "load", one),
        bench.prism("run, 1 study", "run", one),
        bench.prism("run, ten lines", "run", bench.inputs.head(one, 10)),
    )
    long_answers = bench.inputs.reworded("1-kB.jsonl", one, reasoned(1000))
    rows, prose = bench.measure(
        bench.baseline("dlt row by row, 1 study", "dlt", one),
        bench.prism("run, 1 study of 1 kB answers", "run", long_answers, start=bench.without_gate()),
        rounds=1,
    )
    yield Target("load 1 study: dlt's CPU over ours", rows.cpu_seconds / load_1.cpu_seconds, 15, is_ceiling=False)
    yield Target("run 10 studies: wall time over pandas'", run_10.wall_seconds / script.wall_seconds, 1)
    yield Target("run 10 studies: memory over pandas'", run_10.peak_gb / script.peak_gb, 1)
    yield Target("run 1 study: CPU over ten lines'", run_1.cpu_seconds / run_lines.cpu_seconds, 2)
    yield Target("run 1 study: peak memory", run_1.peak_gb, 1.5, " GB")
    yield Target("run 1 study of 1 kB answers: peak memory", prose.peak_gb, 1.5, " GB")


def large(bench: Bench) -> Iterator[Target]:
    """100 studies of Parquet, and adding a run to them"""
    later = bench.inputs.simulated("later.parquet", "--models", 1, "--first-run", 101)
    bench.prepare("run", bench.inputs.studies(1, "parquet"), keep="small")
    run_10, run_100, rebuild = bench.measure(
        bench.prism("run, 10 studies of Parquet", "run", bench.inputs.studies(10, "parquet")),
        bench.prism("run, 100 studies", "run", bench.inputs.studies(100, "parquet"), keep="large"),
        bench.prism("build --full-refresh, 100 studies", "build", "--full-refresh", start="large"),
        rounds=1,
    )
    query = "from marts.model_differences where model_a = 'sim-a' and model_b = 'sim-b'"
    to_1, to_100, in_1, in_100 = bench.measure(
        bench.prism("run, one run added to 1 study", "run", later, start="small"),
        bench.prism("run, one run added to 100 studies", "run", later, start="large"),
        bench.prism("sql, two models' differences in 1 study", "sql", query, start="small"),
        bench.prism("sql, two models' differences in 100 studies", "sql", query, start="large"),
    )
    yield Target("run 100 studies: CPU over 10 studies'", run_100.cpu_seconds / run_10.cpu_seconds, 10)
    yield Target("query two models: CPU at 100 studies over 1", in_100.cpu_seconds / in_1.cpu_seconds, 2)
    yield Target("add a run: CPU at 100 studies over 1", to_100.cpu_seconds / to_1.cpu_seconds, 1.5)
    yield Target("add a run: wall time at 100 studies over 1", to_100.wall_seconds / to_1.wall_seconds, 1.5)
    yield Target("100 studies: peak memory, rebuild included", max(run_100.peak_gb, rebuild.peak_gb), 4, " GB")
