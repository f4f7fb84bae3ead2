"""Joining batches loses no row, and keeps their order."""

import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from prism_ingest.loading.gathering import gathered
from prism_ingest.records.normalise import Rows

NUMBERS = st.lists(st.integers(0, 99), max_size=4)


def table(numbers):
    return None if numbers is None else pa.table({"n": pa.array(numbers, pa.int64())})


def numbers_in(batches, name):
    return [n for each in batches if getattr(each, name) for n in getattr(each, name)["n"].to_pylist()]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(NUMBERS, NUMBERS, st.none() | NUMBERS), max_size=8), st.integers(1, 200))
def test_every_row_comes_out_once_in_batches_that_are_large_enough(given_batches, enough_bytes):
    batches = [Rows(*map(table, each)) for each in given_batches]
    joined = list(gathered(batches, enough_bytes))
    names = ("records", "rejections", "readings")
    assert [numbers_in(joined, name) for name in names] == [numbers_in(batches, name) for name in names]
    for each in joined[:-1]:
        assert sum(8 * len(numbers_in([each], name)) for name in names) >= enough_bytes
