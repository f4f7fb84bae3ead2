"""Limits that keep a damaged or hostile file from taking the machine. docs/loading.md states them."""

from prism_ingest.readers.base import UnreadableError

MIB = 2**20

RECORD_BYTES = 8 * MIB
NESTING = 100
COLUMNS = 1000

# Response files shrink by up to about 100 times under gzip.
EXPANSION = 300
EXPANSION_ALLOWANCE = 64 * MIB

BLOCK_BYTES = 16 * MIB
SCAN_BYTES = 2**17  # small enough to stay in the processor's cache
BATCH_ROWS = 65_536
BATCH_CELLS = 500_000  # for readers that hold each cell as a Python object


def too_long(line: int) -> UnreadableError:
    return UnreadableError(
        f"the record is longer than the limit of {RECORD_BYTES // MIB} MiB. "
        "Check that the file has one record a line, or shorten this one.",
        line,
    )


def too_wide() -> UnreadableError:
    return UnreadableError(f"it has more than the limit of {COLUMNS:,} columns. Save it with only those that you need.")


def check_expansion(packed: int, unpacked: int, ratio: int = EXPANSION) -> None:
    if unpacked > EXPANSION_ALLOWANCE + ratio * packed:
        raise UnreadableError(
            f"it unpacks to more than the limit of {ratio:,} times its size. "
            "If it really holds responses, load it as uncompressed JSONL or CSV."
        )
