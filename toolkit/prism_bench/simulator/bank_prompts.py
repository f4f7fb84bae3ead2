"""A bank's prompts as arrays, from the same plan that `prism collect` asks."""

from prism_bench import design
from prism_bench.instrument import Choices, prompt_of
from prism_bench.instrument.modes import TOOLS
from prism_bench.simulator.prompts import Prompts, as_table, layer_of
from prism_bench.simulator.spec import Study


def bank_prompts(study: Study, language: str, mode: str) -> Prompts:
    scenarios, _ = Choices(
        scenarios=study.scenarios,
        vocabularies=() if study.vocabularies == design.DEFAULT_VOCABULARIES else study.vocabularies,
        domains=() if study.domains == design.DEFAULT_DOMAINS else study.domains,
        sample=study.sample,
        mode=mode,
        tools=study.tools if mode == TOOLS else None,
        language=language,
    ).plan()
    asked, situations = list(map(prompt_of, scenarios)), [each["situation"] for each in scenarios]
    items: dict[str, set[str]] = {}
    for prompt in asked:
        items.setdefault(prompt.vocabulary, set()).add(prompt.option_a)
    layers = [layer_of(vocabulary, sorted(codes), asked, situations) for vocabulary, codes in sorted(items.items())]
    return Prompts(as_table(asked, scenarios), layers, f"simulated-{scenarios[0]['instrument']}")
