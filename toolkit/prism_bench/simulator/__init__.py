"""Simulated responses from models whose traits are known. They test the pipeline, and say nothing of real models."""

from prism_bench.simulator.responses import simulate
from prism_bench.simulator.spec import Change, Model, Refusal, Study, in_order, paper_models
from prism_bench.simulator.spec_file import read_study
from prism_bench.simulator.studies import write_demo, write_study

__all__ = [
    "Change",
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
