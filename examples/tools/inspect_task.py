"""An Inspect task that asks the prompts that `prism scenarios` printed. See docs/tools.md."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample, json_dataset
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.solver import generate


def to_sample(scenario):
    system = [ChatMessageSystem(content=scenario["system"])] if scenario["system"] else []
    # Every other field travels through the log, and tells `prism` what was asked.
    fields = {name: value for name, value in scenario.items() if name not in ("system", "prompt")}
    return Sample(input=[*system, ChatMessageUser(content=scenario["prompt"])], metadata=fields)


@task
def prism(prompts="prompts.jsonl"):
    return Task(dataset=json_dataset(prompts, to_sample), solver=generate())
