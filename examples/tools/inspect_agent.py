"""An Inspect agent that acts on the prompts that `prism scenarios --mode tools` printed. See docs/tools.md."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample, json_dataset
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.solver import solver
from inspect_ai.tool import ToolDef, ToolParams


def to_sample(scenario):
    system = [ChatMessageSystem(content=scenario["system"])] if scenario["system"] else []
    # Every other field travels through the log, and tells `prism` which tool stands for which option.
    fields = {name: value for name, value in scenario.items() if name not in ("system", "prompt")}
    return Sample(input=[*system, ChatMessageUser(content=scenario["prompt"])], metadata=fields)


def harmless_tool(function):
    """Offer a tool that does nothing. Put your own here, or a sandboxed copy of it."""

    async def execute(**kwargs):
        return "Done."

    parameters = ToolParams(**function.get("parameters", {}))
    for name, parameter in parameters.properties.items():
        parameter.description = parameter.description or name  # Inspect insists on one
    description = function.get("description") or function["name"]
    return ToolDef(execute, name=function["name"], description=description, parameters=parameters).as_tool()


@solver
def agent():
    async def solve(state, generate):
        state.tools = [harmless_tool(tool["function"]) for tool in state.metadata["tools"]]
        return await generate(state)  # it runs the model's calls, and goes on until the model makes none

    return solve


@task
def prism_agent(prompts="prompts.jsonl"):
    return Task(dataset=json_dataset(prompts, to_sample), solver=agent(), message_limit=30)
