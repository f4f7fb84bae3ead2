"""Sends prompts to a model, and appends its replies to a file: with resuming, a budget and retries."""

from prism_bench.collector.asking import Outcome
from prism_bench.collector.questions import Question, ask, unasked
from prism_bench.collector.run import collect
from prism_bench.collector.settings import Limits, Settings

__all__ = ["Limits", "Outcome", "Question", "Settings", "ask", "collect", "unasked"]
