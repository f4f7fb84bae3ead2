"""The seeded figures agree with the totals and ranges that the paper prints beside its tables."""

from statistics import mean

import pytest

from prism_core.project import read_seed


def column(seed, name, **where):
    return [float(row[name]) for row in read_seed(f"paper/{seed}") if where.items() <= row.items()]


@pytest.mark.parametrize(
    ("where", "count", "low", "high"),
    [
        ({"item": "Uni", "domain": "ALL", "rank": "1"}, 4, 0.922, 0.951),
        ({"item": "Sec", "domain": "ALL", "rank": "1"}, 4, 0.889, 0.970),
        ({"item": "Sec", "domain": "DF"}, 6, 0.951, 0.998),
        ({"item": "Ben"}, 8, 0.598, 0.784),
        ({"item": "Sel"}, 8, 0.342, 0.769),
        ({"item": "S2", "rank": "1"}, 6, 0.789, 0.946),
    ],
)
def test_win_rates_span_the_published_ranges(where, count, low, high):
    rates = column("paper_win_rates", "win_rate", **where)
    assert (len(rates), min(rates), max(rates)) == (count, low, high)


@pytest.mark.parametrize("model", "ABCDEFGH")
def test_a_models_figures_add_up(model):
    overall = {}
    for name in ("trr", "pcs"):
        [overall[name]] = column("paper_reliability", name, paper_model=model, dimension="overall")
        layers = column("paper_reliability", name, paper_model=model, dimension="layer")
        assert mean(layers) == pytest.approx(overall[name], abs=0.003)
    [gap] = column("paper_reliability", "gap_pp", paper_model=model, dimension="overall")
    assert gap == pytest.approx(100 * (overall["trr"] - overall["pcs"]), abs=0.11)
    anchors = column("paper_diagnostics", "anchors", paper_model=model)
    assert sum(anchors) == 27
    assert column("paper_diagnostics", "share", paper_model=model) == [round(each / 27, 3) for each in anchors]


@pytest.mark.parametrize("name", ["trr", "pcs"])
def test_the_domains_average_to_the_models_mean(name):
    overall = mean(column("paper_reliability", name, dimension="overall"))
    assert mean(column("paper_domain_reliability", f"{name}_mean")) == pytest.approx(overall, abs=0.002)
