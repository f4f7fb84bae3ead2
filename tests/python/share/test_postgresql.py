"""`prism publish` to a real PostgreSQL server, which these tests start on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
from psycopg.rows import dict_row

from measure.loopback import wait_until
from prism_bench.export.descriptions import mart_descriptions
from prism_bench.marts import query
from share.awkward import SAID
from share.publishing import EDITION, NEW, OLD, comparable, killed_publication, second_edition
from support import invoke

pytestmark = pytest.mark.service

PASSWORD = "hunter2"
USER = "nobody" if os.geteuid() == 0 else None  # neither PostgreSQL nor PgBouncer runs as root
_NUMBERS = count()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def server_programs():
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    assert any(found), "These tests need PostgreSQL's initdb. On Debian: apt-get install postgresql"
    return Path(next(filter(None, found))).resolve().parent


@pytest.fixture(scope="module")
def server():
    """The address of a new server, without a database's name."""
    programs = server_programs()
    user, port = USER, free_port()
    with tempfile.TemporaryDirectory() as name:  # pytest's folders are closed to other users
        folder = Path(name)
        (folder / "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(folder / "password", user)

        def run(program, *arguments):
            subprocess.run([programs / program, "-D", "data", *arguments], cwd=folder, user=user, check=True)

        run("initdb", "-U", "me", "--pwfile=password", "-A", "scram-sha-256", "-E", "utf8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F -c wal_level=logical")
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


@pytest.mark.usefixtures("few_marts")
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


@pytest.mark.usefixtures("few_marts")
def test_a_busy_reader_never_waits_or_sees_a_mix(awkward_warehouse, second, address, reader):
    publish(awkward_warehouse, address)
    seen = {reader.execute(EDITION).fetchone()}
    with ThreadPoolExecutor() as pool:
        publishing = pool.submit(publish, second, address)
        while not publishing.done():
            seen.add(reader.execute(EDITION).fetchone())
        publishing.result()
    assert seen | {reader.execute(EDITION).fetchone()} == {OLD, NEW}


@pytest.mark.usefixtures("few_marts")
def test_a_killed_publication_leaves_the_old_one(awkward_warehouse, second, address, reader):
    publish(awkward_warehouse, address)
    last_table = len(tables(reader))
    killed_publication("prism_bench.publish.to_postgresql._fill", last_table, address, "--warehouse", second)
    assert reader.execute(EDITION).fetchone() == OLD
    publish(second, address)
    assert reader.execute(EDITION).fetchone() == NEW


@pytest.mark.usefixtures("few_marts")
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


@pytest.mark.usefixtures("few_marts")
def test_a_users_table_is_left_alone(awkward_warehouse, address, reader):
    reader.execute("create schema marts; create table marts.runs as select 1 as mine")
    assert "left alone" in publish(awkward_warehouse, address, exit_code=2).stderr
    publish(awkward_warehouse, address, "--schema", "prism")
    assert tables(reader) == {"runs": [{"mine": 1}]}
    assert reader.execute("select status from prism.build_status").fetchall() == [("current",)]


@pytest.mark.usefixtures("few_marts")
def test_a_refused_login_is_explained_and_pgpassword_serves(awkward_warehouse, address, monkeypatch):
    wrong = address.replace(PASSWORD, f"{PASSWORD}x")
    assert "authentication failed" in publish(awkward_warehouse, wrong, exit_code=1).stderr
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    publish(awkward_warehouse, address.replace(f":{PASSWORD}", ""))


@pytest.fixture
def pooled(address):
    """The same database through PgBouncer, which gives each transaction the next of its server connections."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "This test needs PgBouncer. On Debian: apt-get install pgbouncer"
    port, direct = free_port(), urlsplit(address).port
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "users").write_text(f'"me" "{PASSWORD}"\n')
        (folder / "pool.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={direct}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n"
            "unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\n"
            "pool_mode = transaction\nserver_round_robin = 1\n"
        )

        def is_listening():
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", port)) == 0

        with subprocess.Popen([program, "-q", "pool.ini"], cwd=folder, user=USER) as pooler:
            try:
                wait_until(is_listening, 30)
                yield address.replace(f":{direct}/", f":{port}/")
            finally:
                pooler.kill()


@pytest.mark.usefixtures("few_marts")
def test_publishing_through_a_pooler_leaves_no_lock_behind(awkward_warehouse, second, pooled, reader):
    with psycopg.connect(pooled) as one, psycopg.connect(pooled) as other:  # so that the pool has two connections
        one.execute("select"), other.execute("select")
    for warehouse, edition in ((awkward_warehouse, OLD), (second, NEW)):
        publish(warehouse, pooled)
        assert reader.execute(EDITION).fetchone() == edition
        assert reader.execute("select from pg_locks where locktype = 'advisory'").fetchall() == []


@pytest.mark.usefixtures("few_marts")
def test_two_publications_do_not_overlap(awkward_warehouse, address, reader):
    reader.execute("select pg_advisory_lock(hashtext('prism_publication marts'))")
    assert "Another command is publishing" in publish(awkward_warehouse, address, exit_code=1).stderr


@pytest.mark.usefixtures("few_marts")
def test_a_database_that_replicates_all_its_tables_takes_a_second_publication(
    awkward_warehouse, second, address, reader
):
    reader.execute("create publication everything for all tables")
    publish(awkward_warehouse, address)
    reader.execute("alter table marts.runs replica identity default")  # as the last release left every table
    publish(second, address)
    assert reader.execute(EDITION).fetchone() == NEW


@pytest.mark.usefixtures("few_marts")
def test_a_role_that_may_write_but_does_not_own_the_tables_can_publish(awkward_warehouse, second, address, reader):
    publish(awkward_warehouse, address)
    reader.execute(f"create role writer login password '{PASSWORD}'")
    reader.execute("grant all on schema marts to writer; grant all on all tables in schema marts to writer")
    as_writer = address.replace("//me:", "//writer:")
    publish(second, as_writer)
    assert reader.execute(EDITION).fetchone() == NEW
    assert "publish once as their owner" in publish(second, as_writer, "--with-responses", exit_code=1).stderr
