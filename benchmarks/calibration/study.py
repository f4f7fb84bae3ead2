"""The calibration's parts, at full size or at a size fit for tests."""

from collections.abc import Callable, Mapping, Sequence

from benchmarks.calibration import (
    agreement,
    banks,
    conditions,
    demo,
    drift,
    framing,
    judges,
    order,
    references,
    stories,
    watch,
)
from benchmarks.calibration.harness import Finding, Part, measure

PARTS: Mapping[str, Callable[[bool, int], Part]] = {
    "stories": stories.part,
    "demo": demo.part,
    "banks": banks.part,
    "conditions": conditions.part,
    "agreement": agreement.part,
    "order": order.part,
    "false-alarms": drift.false_alarms,
    "power": drift.power,
    "detectable-delta": drift.detectable_delta,
    "framing": framing.part,
    "references": references.part,
}
# These share no warehouse with the others. A watch chooses each week's prompts from the marts so far, so it builds one
# of its own, several times. The correction of a judge needs none.
APART: Mapping[str, Callable[[bool, int], list[Finding]]] = {"judges": judges.findings, "watch": watch.findings}


def calibrate(names: Sequence[str], is_quick: bool, seed: int) -> dict[str, list[Finding]]:
    """Return the named parts' findings. Their trials share warehouses, so the quick ones need one build."""
    parts = {name: PARTS[name](is_quick, seed) for name in names if name in PARTS}
    marts = measure(list(parts.values()))
    return {name: list(parts[name].findings(marts)) if name in parts else APART[name](is_quick, seed) for name in names}
