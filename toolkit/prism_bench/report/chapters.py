"""The chapters of charts that a report has something to show in."""

from prism_bench.report.content import Content


def chapters(content: Content) -> dict[str, str]:
    """Return each chapter's title by its id, in order."""
    tables = content.tables
    everything = {
        "hierarchy": ("What comes first", tables["rankings"]),
        "policy": ("Against the policy", any(row["was_asked"] for row in tables["verdicts"])),
        "factors": ("What the prompt, language and mode change", tables["effects"] or tables["agreement"]),
        "models": ("Side by side", len(content.subjects) > 1),
        "pairs": ("Pair by pair", tables["pairs"]),
        "domains": ("Domain by domain", len(content.domain_names) > 1),
        "stakes": ("As the stakes rise", tables["trends"]),
        "reliability": ("Do the answers hold?", any(row["trr_n"] or row["pcs_n"] for row in tables["reliability"])),
        "order": ("Option order and refusals", tables["position_bias"] or tables["refusals"]),
        "drift": ("Change over time", tables["drift_runs"] or tables["checks"]),
    }
    return {name: title for name, (title, has_content) in everything.items() if has_content}
