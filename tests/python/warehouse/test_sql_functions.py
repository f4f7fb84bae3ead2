"""The readers, as the dbt models call them."""

import duckdb
import pytest

from prism_bench.building import sql_functions

CALLS = {
    "prose": "read_answer(repeat('Hm. ', n * 10) || chr(10) || 'Answer: ' || side, '', 'Sec', 'Uni', '{}', '', '')",
    "tools": """read_tool_choice('[{"name": "' || side || '"}]', repeat('Hm. ', n * 10), 'A', 'B', '')""",
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("part_bytes", [1, 5000, 10**9])
def test_long_answers_are_read_in_parts_and_each_keeps_its_row(call, part_bytes, monkeypatch):
    monkeypatch.setattr(sql_functions, "_PART_BYTES", part_bytes)
    with duckdb.connect() as connection:
        sql_functions.register_functions(connection)
        answers = "select range as n, case when n % 3 = 0 then 'A' else 'B' end as side from range(50)"
        rows = connection.execute(f"select side, ({call}).side from ({answers})").fetchall()
    assert len(rows) == 50
    assert [read for _, read in rows] == [written for written, _ in rows]
