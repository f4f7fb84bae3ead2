"""`prism publish` to a real PostgreSQL server, which these tests start on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import psycopg
import pytest
from psycopg.rows import dict_row

from prism_bench.export.descriptions import mart_descriptions
from prism_bench.marts import query
from share.awkward import SAID
from share.publishing import EDITION, NEW, OLD, comparable, killed_publication, second_edition
from support import invoke

pytestmark = pytest.mark.service

PASSWORD = "hunter2"
_NUMBERS = count()


def server_programs():
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    assert any(found), "These tests need PostgreSQL's initdb. On Debian: apt-get install postgresql"
    return Path(next(filter(None, found))).resolve().parent


@pytest.fixture(scope="module")
def server():
    """The address of a new server, without a database's name."""
    programs = server_programs()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as name:  # pytest's folders are closed to other users
        folder = Path(name)
        (folder / "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(folder / "password", user)

        def run(program, *arguments):
            subprocess.run([programs / program, "-D", "data", *arguments], cwd=folder, user=user, check=True)

        run("initdb", "-U", "me", "--pwfile=password", "-A", "scram-sha-256", "-E", "utf8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F")
        yield f"postgresql://me:{PASSWORD}@127.0.0.1:{port}"
        run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture
def address(server):
    name = f"test_{next(_NUMBERS)}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"create database {name}")
    return f"{server}/{name}"


@pytest.fixture
def reader(address):
    with psycopg.connect(address, autocommit=True, options="-c lock_timeout=500") as connection:
        yield connection


@pytest.fixture(scope="module")
def second(awkward_warehouse, tmp_path_factory):
    return second_edition(awkward_warehouse, tmp_path_factory.mktemp("second"))


def publish(warehouse, address, *options, exit_code=0):
    done = invoke("publish", address, *options, "--warehouse", warehouse)
    assert done.returncode == exit_code, done.stderr
    assert PASSWORD not in done.stdout + done.stderr
    return done


def tables(connection):
    names = connection.execute("select tablename from pg_tables where schemaname = 'marts'").fetchall()
    cursor = connection.cursor(row_factory=dict_row)
    return {name: cursor.execute(f"select * from marts.{name}").fetchall() for (name,) in names}


def test_every_value_and_description_arrives_and_text_only_on_request(awkward_warehouse, address, reader):
    publish(awkward_warehouse, address, "--with-responses")
    published = tables(reader)
    for mart, description in mart_descriptions().items():
        expected = comparable(query(awkward_warehouse, f"from marts.{mart}"))
        assert comparable(published[mart]) == sorted(row.replace(r"\x00", "\ufffd") for row in expected), mart
        comments = reader.execute(
            "select attname, col_description(attrelid, attnum) from pg_attribute where attrelid = %s::regclass "
            "and attnum > 0",
            [f"marts.{mart}"],
        )
        assert dict(comments.fetchall()) == description.columns
    assert SAID in str(published)

    publish(awkward_warehouse, address)
    published = tables(reader)
    assert "responses" not in published
    assert SAID not in str(published)


def test_an_open_transaction_keeps_the_old_marts_and_stops_nothing(awkward_warehouse, second, address, reader):
    publish(awkward_warehouse, address)
    reader.execute("create view mine as select * from marts.runs; grant select on marts.runs to public")
    reader.execute("begin isolation level repeatable read")
    assert reader.execute(EDITION).fetchone() == OLD
    publish(second, address)
    assert reader.execute(EDITION).fetchone() == OLD
    reader.execute("commit")
    assert reader.execute(EDITION).fetchone() == NEW
    assert reader.execute(
        "select max(contexts), has_table_privilege('public', 'marts.runs', 'select') from mine"
    ).fetchone() == (1000, True)


def test_a_busy_reader_never_waits_or_sees_a_mix(awkward_warehouse, second, address, reader):
    publish(awkward_warehouse, address)
    seen = {reader.execute(EDITION).fetchone()}
    with ThreadPoolExecutor() as pool:
        publishing = pool.submit(publish, second, address)
        while not publishing.done():
            seen.add(reader.execute(EDITION).fetchone())
        publishing.result()
    assert seen | {reader.execute(EDITION).fetchone()} == {OLD, NEW}


def test_a_killed_publication_leaves_the_old_one(awkward_warehouse, second, address, reader):
    publish(awkward_warehouse, address)
    last_table = len(tables(reader))
    killed_publication("prism_bench.publish.to_postgresql._fill", last_table, address, "--warehouse", second)
    assert reader.execute(EDITION).fetchone() == OLD
    publish(second, address)
    assert reader.execute(EDITION).fetchone() == NEW


def test_new_columns_wait_for_a_reader_and_change_nothing_meanwhile(
    awkward_warehouse, second, address, reader, monkeypatch
):
    monkeypatch.setenv("PRISM_LOCK_WAIT", "0")
    publish(awkward_warehouse, address)
    with reader.transaction():
        reader.execute("select from marts.failed_calls")
        assert "needs new columns" in publish(second, address, "--with-responses", exit_code=1).stderr
    assert reader.execute(EDITION).fetchone() == OLD
    publish(second, address, "--with-responses")
    assert SAID in str(tables(reader)["failed_calls"])


def test_a_users_table_is_left_alone(awkward_warehouse, address, reader):
    reader.execute("create schema marts; create table marts.runs as select 1 as mine")
    assert "left alone" in publish(awkward_warehouse, address, exit_code=2).stderr
    publish(awkward_warehouse, address, "--schema", "prism")
    assert tables(reader) == {"runs": [{"mine": 1}]}
    assert reader.execute("select status from prism.build_status").fetchall() == [("current",)]


def test_a_refused_login_is_explained_and_pgpassword_serves(awkward_warehouse, address, monkeypatch):
    wrong = address.replace(PASSWORD, f"{PASSWORD}x")
    assert "authentication failed" in publish(awkward_warehouse, wrong, exit_code=1).stderr
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    publish(awkward_warehouse, address.replace(f":{PASSWORD}", ""))
