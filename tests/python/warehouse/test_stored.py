"""The two rules that loading and dbt share: which files count, and what the user's own names are."""

import pytest

from prism_core.storage.warehouse import connect
from prism_ingest.names.catalogue import Definition
from prism_ingest.stored import own_names


@pytest.fixture
def connection(tmp_path):
    """Run a was dropped and loaded again, and run b was only dropped. File 3 was replaced, and 4 never committed."""
    with connect(tmp_path / "w.duckdb") as connection:
        connection.execute(
            """
            insert into raw.files (file_id, load_id, source_file, digest, layout, records, loaded_at)
            select range, '', '', '', '', 1, '2026-01-01' from range(1, 4);
            insert into raw.file_runs (file_id, run_key, model, run_id, records)
            values (1, 1, 'm', 'a', 1), (1, 2, 'm', 'b', 1), (2, 1, 'm', 'a', 1),
                (3, 3, 'm', 'c', 1), (4, 4, 'm', 'd', 1);
            insert into decisions.drops values ('m', 'a', 1, now()), ('m', 'b', 1, now());
            insert into decisions.replacements values (3, 2, now());
            """
        )
        yield connection


def test_a_drop_covers_only_the_files_loaded_before_it(connection):
    assert connection.execute("select file_id, run_id from raw.live_file_runs").fetchall() == [(2, "a")]


def test_the_first_spelling_stays_and_a_definition_corrects_the_rest(connection):
    connection.execute(
        """
        insert into raw.declarations values
            (2, 'domain', null, null, 'Radiology', 'X-rays', 1), (2, 'item', 'Clinic', 'V', 'Cost', 'Money', 2),
            (3, 'domain', null, null, 'Claims', null, 1);
        insert into decisions.definitions values
            ('domain', null, null, 'RADIOLOGY', 'Scans', 1, '2026-02-01'),
            ('item', 'clinic', 'E', 'cost', null, 2, '2026-02-01');
        """
    )
    assert own_names(connection) == [
        Definition("domain", None, None, "Radiology", "Scans"),
        Definition("item", "Clinic", "E", "Cost", "Money"),
    ]
