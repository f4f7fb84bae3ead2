"""When two spellings are one name, in Python and in SQL."""

import duckdb
import pytest

from prism_bench.building.sql_functions import register_functions
from prism_core.spellings import spelling_key

SAME = [
    ("Self-Direction", " self direction "),
    ("3.0", "3"),
    ("Ｓｅｃ", "sec"),  # noqa: RUF001
    ("E\ufb03ciency", "Efficiency"),
    ("Sécurité", "Se\u0301curite\u0301"),
    ("Maß", "MASS"),
    ("İnsan", "insan"),
    ("\u2764\ufe0f", "\u2764"),
]
APART = [("कम", "काम"), ("दिन", "दान"), ("ข้าว", "ข่าว"), ("はし", "ばし"), ("C", "C++"), ("C", "C#"), ("🔥", "💧")]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_ways_of_writing_one_name_have_one_key(one, other):
    assert spelling_key(one) == spelling_key(other) != ""


@pytest.mark.parametrize(("one", "other"), APART)
def test_different_names_keep_different_keys(one, other):
    assert spelling_key(one) != spelling_key(other)


def test_sql_gives_each_row_its_own_key_across_chunks():
    texts = [None, "", *(text for pair in SAME + APART for text in pair)] * 200
    with duckdb.connect() as connection:
        register_functions(connection)
        rows = connection.cursor().execute("select text, spelling_key(text) from unnest(?) as t(text)", [texts])
        assert rows.fetchall() == [(text, text and spelling_key(text)) for text in texts]
