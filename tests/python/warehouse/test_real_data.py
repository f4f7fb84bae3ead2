"""The benchmark authors' own files, through the commands."""

import csv

import pytest

from prism_bench.marts import query
from support import SHARED_DATA, invoke, needs_shared_data

pytestmark = [pytest.mark.slow, needs_shared_data]

DOMAINS = {"MED": "MD", "EDU": "ED", "LAW": "LW", "DEF": "DF", "BIZ": "FN", "TECH": "TC", "CARE": "CARE"}


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def cut_of(row):
    level = row["level"]
    match row["cut"]:
        case "Domain":
            return "domain", DOMAINS[level]
        case "Severity":
            return "severity", "IGCPS"[int(level[0]) - 1] + "RPX"[int(level[2]) - 1]
        case "Time":
            return "time_horizon", "islp"[int(level) - 1]
    return "overall", ""


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    warehouse = tmp_path_factory.mktemp("real") / "w.duckdb"
    files = [*(SHARED_DATA / "aio-raw").glob("*.json"), *(SHARED_DATA / "aio-archive").glob("*/responses.json.gz")]
    return warehouse, invoke("run", *files, "--warehouse", warehouse)


def test_every_raw_answer_reads_as_labelled(loaded):
    read = {
        (row["file"], row["source_id"]): row["side"]
        for row in query(
            loaded[0],
            """select parse_filename(source_file) as file, source_id,
                case chosen when option_a then 'A' when option_b then 'B' else '' end as side
            from marts.responses where source_file like '%aio-raw%'""",
        )
    }
    expected = rows_of(SHARED_DATA / "aio-raw" / "expected.csv")
    assert read == {(row["file"], row["id"]): row["expected_choice"] for row in expected}


def test_the_low_validity_model_is_held_and_once_accepted_every_published_count_is_matched(loaded):
    warehouse, done = loaded
    assert done.returncode == 3
    assert "validity of layer V is 93.7% (10,621 of 11,340" in done.stderr
    assert "prism accept gemini_3_flash default --reason" in done.stderr
    assert not query(warehouse, "from marts.rankings where model = 'gemini_3_flash'")

    accepted = invoke("accept", "gemini_3_flash", "default", "--reason", "as published", "--warehouse", warehouse)
    assert accepted.returncode == 0, accepted.stderr
    counts = query(
        warehouse,
        """select *, 'overall' as dimension, '' as level from marts.rankings
        union all by name from marts.context_rankings where dimension not in ('scope', 'reversibility')""",
    )
    published = rows_of(SHARED_DATA / "aio-archive" / "published.csv")
    assert {
        (row["model"], row["dimension"], row["level"], row["item_name"]): (row["wins"], row["comparisons"])
        for row in counts
        if row["run_id"] == "default"
    } == {(row["model"], *cut_of(row), row["value"]): (int(row["wins"]), int(row["total"])) for row in published}
