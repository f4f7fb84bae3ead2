import csv
import errno
import json
import re
import shlex
import shutil
import socket

import duckdb
import mlcroissant
import numpy as np
import pandas as pd
import pytest
import yaml
from filelock import FileLock

from prism_bench.export import dataset
from prism_bench.export.descriptions import mart_descriptions
from prism_bench.export.licences import licence_fields
from prism_bench.marts import query
from prism_bench.spreadsheet import as_text
from prism_core.storage.warehouse import connect
from prism_ingest import decisions
from prism_ingest.load import LoadOptions, load
from share.awkward import MARKUP, TEXTS, WARD
from share.publishing import FEW_MARTS, only_marts
from support import ROOT

pytestmark = pytest.mark.slow

# All that the card says does not load back.
LOAD_HISTORY = {"files", "rejected_records", "build_status"}
HISTORY_COLUMNS = [
    "source_file",
    "source_line",
    "is_conflict",
    "records",
    "duplicates",
    "conflicts",
    "inferred_repeats",
]
PAIRED = ("model_differences", "model_distances", "run_differences", "run_pairs", "turned_scenarios")
STAMPED = {("undated", "x"), ("undated", "y"), ("undated", "z"), ("dated", "pilot")}


@pytest.fixture(scope="module")
def warehouse(awkward_warehouse):
    return awkward_warehouse


@pytest.fixture(scope="module")
def exported(warehouse, call, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "it's [an] export" / "model=x"
    assert call("export", folder, "--license", "CC-BY-4.0", "--creator", "A Lab", "--warehouse", warehouse) == 0
    return folder


@pytest.fixture
def export(warehouse, call):
    return lambda *arguments: call("export", "--format", "csv", *arguments, "--warehouse", warehouse)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def mart(warehouse, name):
    with connect(warehouse, read_only=True) as connection:
        frame = connection.execute(f"from marts.{name}").df().drop(columns=HISTORY_COLUMNS, errors="ignore")
    frame = frame.map(lambda cell: str(list(cell)) if isinstance(cell, np.ndarray) else cell) if len(frame) else frame
    return frame.sort_values(list(frame)).reset_index(drop=True)


def test_the_cards_commands_rebuild_the_same_marts(warehouse, exported, call, tmp_path, monkeypatch):
    card = (exported / "README.md").read_text(encoding="utf-8")
    script = re.search(r"^(`{3,})sh\n(.*?)\n\1$", card, re.DOTALL | re.MULTILINE)[2]
    again = tmp_path / "again.duckdb"
    monkeypatch.chdir(exported)
    monkeypatch.setenv("PRISM_WAREHOUSE", str(again))
    commands = [shlex.split(command) for command in re.split(r"^prism ", script, flags=re.MULTILINE)[1:]]
    assert " ".join(command[0] for command in commands) == "define load alias set accept accept build baseline"
    for command in commands:
        assert call(*command) == (3 if command == ["build"] else 0)

    assert set(re.findall(r"  - model (.+), run (.+)", card)) == STAMPED
    for name in mart_descriptions().keys() - LOAD_HISTORY:
        before, after = mart(warehouse, name), mart(again, name)
        if name == "caveats":  # the export has dated those runs
            assert set(before.query("caveat == 'undated'")[["model", "run_id"]].itertuples(index=False)) <= STAMPED
            before = before.query("caveat not in ('undated', 'dates disagree')").reset_index(drop=True)
        if name == "runs":
            runs = zip(before["model"], before["run_id"], strict=True)
            before["is_dated"] |= np.array([run in STAMPED for run in runs])
            after.loc[after["responses"] == 0, "started_at"] = before["started_at"]
        if "timestamp" in before:
            moved = after[~(after["timestamp"].eq(before["timestamp"]) | after["timestamp"].isna())]
            assert not moved.duplicated(["model", "run_id"]).any()
            assert set(zip(moved["model"], moved["run_id"], strict=True)) <= STAMPED
            after.loc[moved.index, "timestamp"] = before["timestamp"]
        pd.testing.assert_frame_equal(before, after, obj=name, rtol=1e-9)
    assert list(mart(again, "runs").query("is_latest and model in ('undated', 'corrected')")["run_id"]) == ["b", "x"]
    own = mart(again, "responses").query("model == 'bank' and is_valid")
    assert [set(own[name]) for name in ("run_id", "condition", "situation", "domain")] == [
        *({"april", "april+cautious"}, {"default", "cautious"}, {"night 0", "night 1"}, {WARD})
    ]
    assert mart(again, "responses").groupby(["is_phase_inferred", "phase"]).ngroups == 4
    acts = mart(again, "responses").query("model == 'acts' and mode in ('open', 'tools')")
    assert acts.groupby(["condition", "read_by"]).size().to_dict() == {
        ("claims+prod+open", "judge"): 5,
        ("claims+prod+open", "person"): 1,
        ("claims+prod+tools", "tool"): 6,
    }
    assert list(mart(again, "runs").query("condition == 'mixed'")["status"]) == ["held"]


def test_every_format_loads_the_same_records(exported, tmp_path):
    stored, readings = {}, {}
    for form in ("parquet", "jsonl", "csv"):
        path = tmp_path / f"{form}.duckdb"
        assert load(list(exported.glob(f"*.{form}")), path, LoadOptions(progress=False)).rejected == 0
        stored[form] = query(
            path,
            """select * exclude (source_line, records) from raw.records
            inner join raw.file_runs using (file_id, run_key) order by record_number""",
        )
        readings[form] = query(path, "select * exclude (source_line) from raw.readings order by record_number")
    assert len(readings["parquet"]) == 13
    assert readings["parquet"] == readings["jsonl"] == readings["csv"]
    assert {row["raw_response"] for row in stored["parquet"]} >= set(TEXTS)
    assert stored["jsonl"] == stored["parquet"]
    for row in (*stored["csv"], *stored["parquet"]):
        row["raw_response"] = row["raw_response"] or None  # a cell cannot tell empty from missing
    assert stored["csv"] == stored["parquet"]


def test_csv_cells_are_guarded_by_the_spreadsheet_rule(exported):
    for stem in ("responses", "marts/responses", "marts/rankings"):
        with (exported / f"{stem}.csv").open(encoding="utf-8", newline="") as file:
            cells = list(csv.DictReader(file))
        rows = [json.loads(line) for line in (exported / f"{stem}.jsonl").read_bytes().splitlines()]
        assert f"'{MARKUP}" in {row["model"] for row in cells}
        for written, row in zip(cells, rows, strict=True):
            assert all(written[name] == as_text(value) for name, value in row.items() if isinstance(value, str))


def test_nothing_names_a_local_folder(exported, warehouse):
    for name, content in contents(exported).items():
        if name.endswith(".parquet"):
            content = pd.read_parquet(exported / name).to_csv().encode()
        assert b"private-folder" not in content, name
        assert str(warehouse.parent).encode() not in content, name
    names = list(pd.read_parquet(exported / "marts/files.parquet")["source_file"])
    assert names[:3] == ["same-name.jsonl", "same-name.jsonl (2)", "same-name.jsonl (3)"]


def test_the_card_labels_the_data_and_keeps_text_as_text(exported):
    _, header, card = (exported / "README.md").read_text(encoding="utf-8").split("---\n", 2)
    assert yaml.safe_load(header)["license"] == "cc-by-4.0"
    assert "Simulated data make up 1 of the 17 runs" in card
    assert "use `situation_ci_low`" in card
    prose = card.partition("````sh")[0]
    assert "alert(1)" in prose
    assert not re.search(r"<script|{{|\[bold", prose)
    rows = [line for line in prose.partition("## Files")[0].splitlines() if line.startswith("|")]
    assert [row.count("|") for row in rows] == [10] * 19
    assert any("| held |" in row and 'unknown domain "Space"' in row for row in rows)


@pytest.mark.parametrize("form", ["parquet", "jsonl", "csv"])
@pytest.mark.usefixtures("few_marts")
def test_mlcroissant_validates_reads_and_checks_offline(warehouse, call, tmp_path, monkeypatch, form):
    assert call("export", "--output", tmp_path, "--format", form, "--warehouse", warehouse) == 0
    assert {path.suffix for path in (tmp_path / "marts").iterdir()} == {f".{form}"}
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    described = mlcroissant.Dataset(tmp_path / "croissant.json")
    assert not described.metadata.license
    assert described.metadata.date_published
    assert "certifies" in described.metadata.data_limitations[0]

    rankings = mart(warehouse, "rankings")
    read = list(described.records("marts_rankings"))
    assert sorted(row["marts_rankings/wins"] for row in read) == sorted(rankings["wins"])
    runs = mart(warehouse, "runs")
    assert len(list(described.records("responses"))) == runs["responses"].sum() + runs["failed_calls"].sum()
    assert len(list(described.records("marts_runs"))) == len(runs)

    with (tmp_path / f"responses.{form}").open("ab") as file:
        file.write(b"\n")
    with pytest.raises(mlcroissant.GenerationError) as failure:
        list(described.records("responses"))
    assert "Hash of downloaded file" in str(failure.value.__cause__)


def test_the_metadata_describes_every_column_of_every_mart(exported):
    described = mlcroissant.Dataset(exported / "croissant.json").metadata.record_sets
    assert {each.name for each in described} >= {f"marts_{name}" for name in mart_descriptions()}
    assert all(field.description and "{{" not in field.description for each in described for field in each.fields)


@pytest.mark.parametrize(
    ("given", "listed", "name"),
    [
        ("ODbL-1.0", "odbl", None),
        ("ODC-By-1.0", "odc-by", None),
        ("GPL-3.0-or-later", "gpl-3.0", None),
        ("CC BY-SA 4.0", "cc-by-sa-4.0", None),
        ("OGL-UK-3.0", "other", "ogl-uk-3.0"),
        ("https://example.org/terms", "other", "custom"),
    ],
)
def test_the_card_names_only_licences_that_the_hub_lists(given, listed, name):
    fields = licence_fields(given)
    assert (fields["license"], fields.get("license_name")) == (listed, name)


def test_the_same_warehouse_gives_the_same_bytes(exported, warehouse, call, tmp_path):
    assert call("export", tmp_path, "--license", "CC-BY-4.0", "--creator", "A Lab", "--warehouse", warehouse) == 0
    assert contents(tmp_path) == contents(exported)


@pytest.mark.usefixtures("few_marts")
def test_only_an_unchanged_export_is_replaced(exported, export, tmp_path, capsys):
    folder = shutil.copytree(exported, tmp_path / "out")
    assert export(folder) == 2
    assert "--force" in capsys.readouterr().err
    for name, message in (("marts/mine.csv", "which no export wrote"), ("README.md", "was changed")):
        (folder / name).write_text("mine")
        before = contents(folder)
        assert export(folder, "--force") == 2
        assert message in capsys.readouterr().err
        assert contents(folder) == before
        (folder / name).unlink()
    (folder / ".prism-export.partial" / "files").mkdir(parents=True)  # as a killed export leaves it
    assert export(folder, "--force") == 0
    assert {path.name for path in folder.iterdir()} == {
        *(".prism-export", "README.md", "croissant.json", "definitions.toml", "marts", "responses.csv", "readings.csv")
    }


@pytest.mark.usefixtures("few_marts")
def test_a_failure_leaves_the_folder_as_it_was(exported, export, tmp_path, monkeypatch, capsys):
    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(dataset, "dataset_card", fill_the_disk)
    folder = shutil.copytree(exported, tmp_path / "old")
    assert (export(folder, "--force"), export(tmp_path / "new")) == (1, 1)
    assert "No space left on device. Free some space" in capsys.readouterr().err
    assert contents(folder) == contents(exported)
    assert not (tmp_path / "new").exists()


def test_two_exports_do_not_share_a_folder(export, tmp_path, capsys):
    with FileLock(tmp_path / ".prism-export.lock"):
        assert export(tmp_path) == 1
    assert "Another export is writing" in capsys.readouterr().err


@pytest.mark.parametrize("options", [[], ["--paper"]])
def test_marts_that_are_not_current_are_refused(warehouse, call, tmp_path, capsys, options):
    copy = shutil.copy(warehouse, tmp_path / "copy.duckdb")
    decisions.set_setting(copy, "min_validity", "0.5")
    assert call("export", tmp_path / "out", *options, "--warehouse", copy) == 1
    assert "prism build" in capsys.readouterr().err
    with duckdb.connect(copy) as connection:
        connection.execute("delete from decisions.settings; update meta.last_build set is_complete = false")
    assert call("export", tmp_path / "out", *options, "--warehouse", copy) == 1
    assert "incomplete" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give one folder"),
        (["a", "--output", "b"], "Give one folder"),
        (["a", "--format", "xlsx"], "no format 'xlsx'"),
        (["a", "--license", " "], "--license"),
        (["a", "--url", "/home/me"], "--url"),
        (["a", "--paper", "--license", "MIT"], "--paper"),
        (["file"], "is a file"),
    ],
)
def test_wrong_usage_writes_nothing(export, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    assert export(*arguments) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_paper_writes_the_reproduction_scripts_files(warehouse, export, tmp_path):
    assert export(tmp_path, "--paper") == 0
    files = {
        "cluster_analysis": "value_clusters",
        "domain_signatures": "domain_signatures",
        "cross_layer_correlation": "cross_layer_correlations",
        "reliability_stats": "reliability",
    }
    for file, name in files.items():
        written, expected = pd.read_csv(tmp_path / f"{file}.csv"), mart(warehouse, name)
        assert len(written) == len(expected)
        assert set(written) >= {*expected, "is_simulated"}
    clusters = pd.read_csv(tmp_path / "cluster_analysis.csv").set_index(["model", "run_id"])
    assert clusters.loc[("undated", "x"), "top_item"] == "Pow"
    assert clusters.loc[(f"'{MARKUP}", "2026-03"), "caveats"].startswith("accepted, mixed settings")
    assert list((tmp_path / "figures").glob("*.svg"))
    assert "Simulated data" in (tmp_path / "README.md").read_text(encoding="utf-8")


@only_marts(*FEW_MARTS, *PAIRED)
def test_many_runs_are_paired_only_on_request(export, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("prism_bench.export.contents.FEW", 2)
    assert export(tmp_path) == 0
    assert "--all-pairs adds them" in capsys.readouterr().err
    assert f"runs: {', '.join(PAIRED)}. The commands" in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert {path.stem for path in (tmp_path / "marts").iterdir()} == set(FEW_MARTS)
    assert export(tmp_path, "--all-pairs", "--force") == 0
    assert len(pd.read_csv(tmp_path / "marts/run_pairs.csv")) > 0


def test_the_exposure_names_every_exported_mart():
    [exposure] = yaml.safe_load((ROOT / "models/exposures/export.yml").read_text())["exposures"]
    assert {each for each in exposure["depends_on"] if each.startswith("ref")} == {
        f"ref('prism_warehouse', '{name}')" for name in mart_descriptions()
    }
