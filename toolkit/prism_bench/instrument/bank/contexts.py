"""Reads a row's context: its built-in levels, and its domain, which may be the bank's own."""

from collections.abc import Sequence

from prism_bench import design
from prism_bench.instrument.bank.faults import Faults
from prism_bench.instrument.bank.rows import Row
from prism_bench.instrument.names import closest
from prism_core.factors import CONTEXT, LEVELS
from prism_core.spellings import seed_code, spelling_key
from prism_ingest.names.catalogue import Definition, DefinitionError, own_domain
from prism_ingest.records.contexts import split_severity
from prism_ingest.values import quoted

LONGEST_CODE = 4


def check_built_in_domains(rows: Sequence[Row], faults: Faults) -> None:
    """Business and Finance both mean the built-in FN, so a bank that uses both would find them merged."""
    firsts: dict[str, Row] = {}
    for row in rows:
        name = row.cells.get("domain", "")
        if (code := seed_code("domain", name)) and len(name) > LONGEST_CODE and not name.startswith(code):
            first = firsts.setdefault(code, row)
            if not closest(name, [other := first.cells["domain"]], cutoff=0.7):
                faults.add(
                    row.place,
                    f"the domain {quoted(name)} and {quoted(other)}, on {first.place}, both mean the built-in {code}. "
                    f"Spell them alike or, if they differ, give one a name of your own, such as 'Our {name}'.",
                )


def context_of(row: Row, faults: Faults) -> dict[str, str | None]:
    cells = row.cells
    if "severity" in cells and not cells.keys() >= {"scope", "reversibility"}:
        try:
            cells = split_severity(cells["severity"]) | cells
        except ValueError as error:
            faults.add(row.place, f"severity is {quoted(cells['severity'])}, {error}")
    codes = {field: seed_code(field, cells.get(field, "")) for field in LEVELS}
    for field, code in codes.items():
        if field in cells and field != "domain" and code is None:
            known = ", ".join(design.level_names(field))
            faults.add(row.place, f"there is no {field} {quoted(cells[field])}. Use {known}, or leave it empty.")
    return {field: codes[field] for field in CONTEXT}


def declared_domain(row: Row, known: dict[str, Definition], faults: Faults) -> Definition | None:
    name = row.cells.get("domain")
    if name is None or seed_code("domain", name):
        return None
    try:
        return known.setdefault(spelling_key(name), own_domain(name))
    except DefinitionError as error:
        faults.add(row.place, str(error))
        return None
