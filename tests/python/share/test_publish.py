"""`prism publish` to a DuckDB file and a Parquet folder."""

import json
import shutil
import subprocess
import sys

import duckdb
import pyarrow.parquet as pq
import pytest
from filelock import FileLock

from prism_bench.export import contents
from prism_bench.export.descriptions import mart_descriptions
from prism_bench.marts import query
from prism_bench.publish.publication import TEXT_COLUMNS
from prism_core.storage.warehouse import connect
from prism_ingest import decisions
from share.awkward import SAID
from share.publishing import EDITION, NEW, OLD, comparable, killed_publication, only_marts, second_edition
from support import invoke

pytestmark = pytest.mark.slow

PLACES = ["it's [a] b=c/shared.duckdb", "it's [a] b=c/shared"]


def publish(warehouse, place, *options):
    done = invoke("publish", place, *options, "--warehouse", warehouse)
    assert done.returncode == 0, done.stderr
    return done


def tables(place):
    """Return every published table's rows, by name."""
    if place.is_dir():
        return {path.stem: pq.ParquetFile(path).read().to_pylist() for path in place.glob("*.parquet")}
    with duckdb.connect(place, read_only=True) as connection:
        names = connection.execute("select table_name from duckdb_tables()").fetchall()
        return {name: connection.sql(f"from marts.{name}").to_arrow_table().to_pylist() for (name,) in names}


def edition(place):
    published = tables(place)
    return published["runs"][0]["contexts"] == 1000, published["validity"][0]["responses"] == 1000


@pytest.fixture(scope="module")
def second(awkward_warehouse, tmp_path_factory):
    return second_edition(awkward_warehouse, tmp_path_factory.mktemp("second"))


@pytest.mark.parametrize("name", [PLACES[0], pytest.param(PLACES[1], marks=pytest.mark.slow)])
def test_every_mart_arrives_whole_and_text_only_on_request(awkward_warehouse, tmp_path, name):
    place = tmp_path / name
    publish(awkward_warehouse, place, "--with-responses")
    published = tables(place)
    assert {row["mart"]: row["row_count"] for row in published.pop("prism_publication")} == {
        mart: len(rows) for mart, rows in published.items()
    }
    assert published.keys() == mart_descriptions().keys()
    for mart, rows in published.items():
        assert comparable(rows) == comparable(query(awkward_warehouse, f"from marts.{mart}")), mart
    assert {mart for mart, rows in published.items() if SAID in str(rows)} == {"responses", *TEXT_COLUMNS}

    assert "Simulated data" in publish(awkward_warehouse, place).stderr
    published = tables(place)
    assert published.keys() == mart_descriptions().keys() - {"responses"} | {"prism_publication"}
    assert SAID not in str(published)
    assert "private-folder" not in str(published)
    assert not list(place.parent.rglob("responses.parquet"))


@pytest.mark.usefixtures("few_marts")
def test_columns_carry_their_descriptions(awkward_warehouse, tmp_path):
    expected = mart_descriptions()["rankings"]
    publish(awkward_warehouse, tmp_path / "marts.duckdb")  # named like its schema, which DuckDB finds ambiguous
    with duckdb.connect(tmp_path / "marts.duckdb", read_only=True) as connection:
        comments = connection.execute("select column_name, comment from duckdb_columns() where table_name = 'rankings'")
        assert dict(comments.fetchall()) == expected.columns
        assert connection.execute("select status from marts.build_status").fetchall() == [("current",)]
    (tmp_path / "folder").mkdir()
    publish(awkward_warehouse, tmp_path / "folder")
    schema = pq.read_schema(tmp_path / "folder/rankings.parquet")
    assert {field.name: field.metadata[b"description"].decode() for field in schema} == expected.columns
    assert json.loads((tmp_path / "folder/descriptions.json").read_text())["rankings"]["description"] == expected.table


@pytest.mark.usefixtures("few_marts")
def test_a_reader_who_locks_the_file_keeps_the_old_marts_and_stops_nothing(awkward_warehouse, second, tmp_path):
    place, link = tmp_path / "shared.duckdb", tmp_path / "link.duckdb"
    link.symlink_to(place)
    publish(awkward_warehouse, link)
    script = f"import duckdb; file = duckdb.connect({str(place)!r}); print(); input()"
    script += f"; print(file.execute({EDITION!r}).fetchone())"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-uc", script], **pipes) as reader:
        reader.stdout.readline()
        publish(second, link)
        assert edition(place) == NEW
        assert reader.communicate("\n")[0] == f"{OLD}\n"
    assert link.is_symlink()


@pytest.mark.usefixtures("few_marts")
def test_a_folder_that_a_reader_resolved_outlasts_one_publication(awkward_warehouse, second, tmp_path):
    link = tmp_path / "link"
    link.symlink_to("elsewhere/shared")
    publish(awkward_warehouse, link)
    pinned = link.resolve()
    publish(second, link)
    assert (edition(pinned), edition(link)) == (OLD, NEW)
    publish(second, link)
    assert not pinned.exists()
    assert str(link.readlink()) == "elsewhere/shared"


@pytest.mark.parametrize("name", ["shared.duckdb", "shared"])
@pytest.mark.usefixtures("few_marts")
def test_a_killed_publication_leaves_the_old_one(awkward_warehouse, second, tmp_path, name):
    place = tmp_path / name
    publish(awkward_warehouse, place)
    killed_publication("pathlib.Path.replace", 1, place, "--warehouse", second)
    assert edition(place) == OLD
    publish(second, place)
    assert edition(place) == NEW
    assert not list(tmp_path.glob("*.partial"))
    assert len(list(tmp_path.glob(".*.versions/*"))) == (2 if place.is_dir() else 0)


@pytest.mark.usefixtures("few_marts")
def test_what_is_not_a_publication_is_left_alone(awkward_warehouse, tmp_path):
    own = shutil.copy(awkward_warehouse, tmp_path / "own.duckdb")
    (tmp_path / "notes.db").write_text("mine")
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/runs.parquet").write_text("mine")
    for place in (own, tmp_path / "notes.db", tmp_path / "folder"):
        done = invoke("publish", place, "--warehouse", own)
        assert (done.returncode, "left alone" in done.stderr) == (2, True), done.stderr
    assert own.read_bytes() == awkward_warehouse.read_bytes()
    assert (tmp_path / "notes.db").read_text() == (tmp_path / "folder/runs.parquet").read_text() == "mine"


@pytest.mark.usefixtures("few_marts")
def test_two_publications_do_not_share_a_place(awkward_warehouse, tmp_path):
    with FileLock(tmp_path / ".shared.lock"):
        done = invoke("publish", tmp_path / "shared", "--warehouse", awkward_warehouse)
    assert (done.returncode, "Another command is publishing" in done.stderr) == (1, True)


def test_marts_that_are_not_current_are_refused(awkward_warehouse, tmp_path):
    copy = shutil.copy(awkward_warehouse, tmp_path / "copy.duckdb")
    with connect(copy) as connection:
        connection.execute("drop table marts.leaders")
    for cause in ("lacks a mart", "arrived after the last build"):
        done = invoke("publish", tmp_path / "shared", "--warehouse", copy)
        assert (done.returncode, cause in done.stderr, "prism build" in done.stderr) == (1, True, True), done.stderr
        decisions.set_setting(copy, "min_validity", "0.5")
    assert not (tmp_path / "shared").exists()


@only_marts("model_differences", "runs")
def test_many_runs_are_paired_only_on_request(awkward_warehouse, tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "FEW", 2)
    assert "--all-pairs" in publish(awkward_warehouse, tmp_path / "shared").stderr
    assert "model_differences" not in tables(tmp_path / "shared")
    publish(awkward_warehouse, tmp_path / "shared", "--all-pairs")
    assert tables(tmp_path / "shared")["model_differences"]


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me:hunter@2hunter@127.0.0.1/db",
        "postgresql://me:hunter/2hunter@127.0.0.1/db",
        "postgresql://me:hunter%zz@127.0.0.1/db",
        "postgresql+psycopg2://me:hunter@127.0.0.1/db",
        "postgres:/me:hunter@127.0.0.1/db",
        "host=127.0.0.1 password=hunter",
    ],
)
def test_a_wrong_address_is_neither_printed_nor_taken_for_a_folder(awkward_warehouse, tmp_path, monkeypatch, address):
    monkeypatch.chdir(tmp_path)
    done = invoke("publish", address, "--warehouse", awkward_warehouse)
    assert (done.returncode, "hunter" in done.stdout + done.stderr) == (2, False), done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("before", [["x"], ["x", "--schema"], ["x", "--warehouse"]])
def test_an_address_in_the_wrong_place_is_never_printed(before):
    done = invoke("publish", *before, "postgresql://me:hunter2@127.0.0.1/marts")
    assert (done.returncode, "hunter2" in done.stdout + done.stderr) == (2, False)
