"""Exports the files that the paper's reproduction script writes (its Appendix E.4)."""

from pathlib import Path

from prism_bench.caveats import with_caveats
from prism_bench.export.card import paper_card
from prism_bench.export.facts import current_marts
from prism_bench.export.folder import CARD, drafting
from prism_bench.export.options import ExportReport, FileFormat
from prism_bench.export.tables import write_query
from prism_bench.report import write_figures
from prism_core.errors import PrismError

_FILES = {
    "cluster_analysis.csv": with_caveats("value_clusters"),
    "domain_signatures.csv": with_caveats("domain_signatures"),
    "cross_layer_correlation.csv": "from marts.cross_layer_correlations",
    "reliability_stats.csv": with_caveats("reliability"),
}


def export_paper(warehouse: Path, folder: Path, *, replace: bool = False) -> ExportReport:
    with current_marts(warehouse) as (connection, facts), drafting(folder, replace=replace) as draft:
        if len(facts.held) == len(facts.runs):
            raise PrismError("Every run is held, so there are no results to export. `prism show runs` says why.")
        for name, query in _FILES.items():
            write_query(connection, f"from ({query}) order by all", draft.folder / name, FileFormat.CSV)
        (draft.folder / "figures").mkdir()
        write_figures(warehouse, draft.folder / "figures")
        draft.write(CARD, paper_card(facts))
        return draft.report(facts.notes())
