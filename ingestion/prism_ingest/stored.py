"""The user's own domains and items, as stored. Loads and decisions need them before dbt has built anything."""

from dataclasses import replace

from duckdb import DuckDBPyConnection

from prism_ingest.names.catalogue import Definition

_COLUMNS = "kind, vocabulary, layer, name, definition"


def defined(connection: DuckDBPyConnection) -> list[Definition]:
    """Return what `prism define` stored, oldest first."""
    query = f"select {_COLUMNS} from decisions.definitions order by decided_at, position"
    return [Definition(*row) for row in connection.execute(query).fetchall()]


def declared(connection: DuckDBPyConnection) -> dict[int, list[Definition]]:
    """Return what each file that counts declares, by file_id."""
    query = f"""select file_id, list(({_COLUMNS}) order by position)
        from raw.declarations semi join raw.live_file_runs using (file_id) group by file_id order by file_id"""
    return {file_id: [Definition(*row) for row in rows] for file_id, rows in connection.execute(query).fetchall()}


def own_names(connection: DuckDBPyConnection) -> list[Definition]:
    """Return each domain and item of the user's own once, in the order of first mention. stg_own_names stores them.

    The first mention fixes a name's spelling, so that its code never changes. `prism define` can correct the rest.
    """
    rows = connection.execute(f"""
        select {_COLUMNS} from (
            select {_COLUMNS}, decided_at, position from decisions.definitions
            union all
            select {_COLUMNS}, loaded_at, position
            from raw.declarations inner join raw.files using (file_id) semi join raw.live_file_runs using (file_id)
        ) order by decided_at, position, name, vocabulary, definition
    """).fetchall()
    mentions, corrections = [Definition(*row) for row in rows], defined(connection)
    layers = {each.key[1]: each.layer for each in corrections}
    texts = {each.key: each.definition for each in (*mentions, *corrections) if each.definition is not None}
    entries: dict[tuple[str, str, str], Definition] = {}
    vocabularies: dict[str, Definition] = {}
    for each in mentions:
        first = vocabularies.setdefault(each.key[1], each)
        layer = layers.get(each.key[1], first.layer)
        entries.setdefault(
            each.key, replace(each, vocabulary=first.vocabulary, layer=layer, definition=texts.get(each.key))
        )
    return list(entries.values())
