"""The users' own domains and items. Loading needs the same list before any build, so the rule is Python's."""

from dataclasses import asdict
from typing import Any

import pyarrow as pa

_TEXTS = ("kind", "vocabulary", "layer", "name", "definition")


def model(dbt: Any, session: Any) -> Any:
    from prism_core.spellings import spelling_key
    from prism_ingest.stored import own_names

    # What own_names reads, for dbt's lineage.
    dbt.source("decisions", "definitions")
    dbt.source("raw", "declarations")
    dbt.ref("prism_warehouse", "stg_live_files")

    # A later release may build in a name that a user has declared.
    domains = dbt.ref("prism_warehouse", "levels").filter("dimension = 'domain'").project("code").fetchall()
    vocabularies = dbt.ref("prism_warehouse", "vocabularies").project("vocabulary").fetchall()
    built_in = {("domain", spelling_key(code)) for (code,) in domains}
    built_in |= {("item", spelling_key(name)) for (name,) in vocabularies}
    names = [each for each in own_names(session) if (each.kind, each.key[1] or each.key[2]) not in built_in]

    table = pa.Table.from_pylist(list(map(asdict, names)), pa.schema([(name, pa.string()) for name in _TEXTS]))
    return session.from_arrow(table.append_column("mention", pa.array(range(len(names)), pa.int32()))).project(
        f"{', '.join(_TEXTS)}, row_number() over (partition by kind, vocabulary order by mention)::integer as position"
    )
