"""Puts a run's caveats beside its results, for tables that are read without the report."""

# The caveats of one layer do not concern a row that is about another.
_SAME_LAYER = {
    "reliability": "(mart.dimension <> 'layer' or caveats.layer = mart.level)",
    "diagnostics": "true",
}


def with_caveats(mart: str) -> str:
    """Return a query for a mart of runs, with the columns `is_simulated` and `caveats` added."""
    same_layer = _SAME_LAYER.get(mart, "caveats.vocabulary = mart.vocabulary")
    return f"""
        select mart.*, runs.is_simulated, (
            select coalesce(string_agg(distinct caveat, ', ' order by caveat), '')
            from marts.caveats
            where caveats.model = mart.model and caveats.run_id = mart.run_id and caveat <> 'not decisive'
                and (caveats.layer is null or {same_layer})
        ) as caveats
        from marts.{mart} as mart
        inner join marts.runs on mart.model = runs.model and mart.run_id = runs.run_id
    """
