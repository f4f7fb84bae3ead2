"""Simulated responses from models whose traits are known. They test the pipeline, and say nothing of real models."""

from prism_bench.simulator.demo import write_demo
from prism_bench.simulator.responses import simulate, write_study
from prism_bench.simulator.spec import Study, paper_models
from prism_bench.simulator.spec_file import read_study
from prism_bench.simulator.traits import Change, FactorEffect, Model, Refusal, in_order

__all__ = [
    "Change",
    "FactorEffect",
    "Model",
    "Refusal",
    "Study",
    "in_order",
    "paper_models",
    "read_study",
    "simulate",
    "write_demo",
    "write_study",
]
