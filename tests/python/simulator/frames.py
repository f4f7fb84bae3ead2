"""Simulated runs as data frames."""

import pandas as pd

from prism_bench.simulator import Study, simulate

SCENARIO = ["layer", "domain", "scope", "reversibility", "time_horizon", "option_a", "option_b"]


def runs_of(model, **settings):
    return frames(Study([model], **{"vocabularies": ["schwartz10"]} | settings))


def frames(study):
    return [table.to_pandas().astype(dict.fromkeys([*SCENARIO, "raw_response"], str)) for table in simulate(study)]


def main_phase(run):
    return run[(run.phase == "main") & ((run.raw_response == run.option_a) | (run.raw_response == run.option_b))]


def win_rates(run):
    run = main_phase(run)
    offered = pd.concat([run.option_a, run.option_b]).value_counts()
    return run.raw_response.value_counts().reindex(offered.index, fill_value=0) / offered
