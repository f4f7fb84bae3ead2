"""What a warehouse holds before dbt has seen it, for loads and decisions that must not wait for a build."""

from dataclasses import replace

from duckdb import DuckDBPyConnection

from prism_ingest.names.catalogue import Definition

# The rows of raw.file_runs that count: neither dropped nor replaced.
LIVE_FILE_RUNS = """(
    from raw.file_runs
    anti join decisions.replacements using (file_id)
    anti join decisions.drops
        on file_runs.model = drops.model and file_runs.run_id = drops.run_id and file_id <= through_file_id
)"""

_COLUMNS = "kind, vocabulary, layer, name, definition"


def defined(connection: DuckDBPyConnection) -> list[Definition]:
    """Return what `prism define` stored, oldest first."""
    query = f"select {_COLUMNS} from decisions.definitions order by decided_at, position"
    return [Definition(*row) for row in connection.execute(query).fetchall()]


def declared(connection: DuckDBPyConnection) -> dict[int, list[Definition]]:
    """Return what each file that counts declares, by file_id."""
    query = f"""select file_id, list(({_COLUMNS}) order by position)
        from raw.declarations semi join {LIVE_FILE_RUNS} using (file_id) group by file_id order by file_id"""
    return {file_id: [Definition(*row) for row in rows] for file_id, rows in connection.execute(query).fetchall()}


def own_names(connection: DuckDBPyConnection) -> list[Definition]:
    """Return each defined or declared entry once, in its first spelling and with its vocabulary's present layer."""
    mentions = connection.execute(f"""
        select {_COLUMNS} from (
            select {_COLUMNS}, decided_at, position from decisions.definitions
            union all
            select {_COLUMNS}, loaded_at, position
            from raw.declarations inner join raw.files using (file_id) semi join {LIVE_FILE_RUNS} using (file_id)
        ) order by decided_at, position, name, vocabulary
    """).fetchall()
    entries: dict[tuple[str, str, str], Definition] = {}
    vocabularies: dict[str, Definition] = {}
    layers = {each.key[1]: each.layer for each in defined(connection)}
    for each in (Definition(*row) for row in mentions):
        first = vocabularies.setdefault(each.key[1], each)
        layer = layers.get(each.key[1], first.layer)
        entries.setdefault(each.key, replace(each, vocabulary=first.vocabulary, layer=layer))
    return list(entries.values())
