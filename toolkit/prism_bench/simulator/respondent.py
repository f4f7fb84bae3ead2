"""How a simulated model answers one layer.

Its leaning towards the first option, in log-odds, is the difference in the two items' strengths and shifts, and in the
normal pulls of the story and of the options' sentences, plus a logistic quirk that belongs to the scenario, plus a
logistic nudge that belongs to each variant but the first. All of that persists from run to run. Only the noise, also
logistic, is drawn afresh for each answer.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from prism_bench import design
from prism_bench.simulator import fitting, paper
from prism_bench.simulator.draws import Floats, Keys, Mask, key_of, logistic, normal, sigmoid, uniform
from prism_bench.simulator.prompts import Layer
from prism_bench.simulator.traits import Change, FactorEffect, Model
from prism_core.errors import InputError
from prism_core.factors import DEFAULT_CONDITION, REWORDED

Strengths = Mapping[str, float]

_RANDOM_SPREAD = 5  # log-odds
_ROUNDS = 3  # strengths and noise each depend a little on the other
_RESHUFFLED = 0.2  # the share of scenarios whose quirk is drawn again under another condition


@dataclass(frozen=True)
class Respondent:
    """Arrays over the layer's prompts."""

    name: str
    layer: Layer
    leaning: Floats
    noise: Floats
    habit: Floats  # 1 where it takes the first option whatever that says, -1 the second, else 0
    invalid_chance: Floats
    abstains_with: NDArray[np.object_]  # "" where it takes an option

    @property
    def first_option_chance(self) -> Floats:
        return np.where(self.habit == 0, sigmoid(self.leaning / self.noise), (self.habit + 1) / 2)

    def under(self, effects: Iterable[FactorEffect], seed: int) -> Self:
        """Return the respondent in a run where these effects hold. All else, its noise included, stays as it is."""
        layer, leaning, habit, abstains_with = self.layer, self.leaning, self.habit, self.abstains_with
        is_reversed = np.zeros(len(leaning), dtype=np.bool_)
        for effect in effects:
            salt = seed, self.name, effect.mode, effect.language, effect.system_name, effect.item
            is_touched = layer.offers(effect.item)
            if effect.item:
                leaning = leaning + layer.advantage({effect.item: effect.shift})
            is_reversed |= is_touched & (uniform(layer.situation_key, *salt, "reversed") < effect.reverses)
            abstains = uniform(layer.scenario_key, *salt, "abstains", effect.abstains_with) < effect.abstains
            abstains_with = np.where(is_touched & abstains, effect.abstains_with, abstains_with)
            if effect.position_bias is not None:
                habit = np.where(is_touched, _habit(layer, effect.position_bias, *salt), habit)
        return replace(self, leaning=np.where(is_reversed, -leaning, leaning), habit=habit, abstains_with=abstains_with)

    def after(self, changes: Iterable[Change]) -> Self:
        """Return the respondent once the changes to this layer's items have happened, one after the other."""
        leaning = self.leaning
        for change in (each for each in changes if self.layer.has(each.item)):
            sides = self.layer.sides([(change.domain or "ALL", change.item)])
            counted = self.layer.is_main & (sides[:, 0] != 0)
            if not counted.any():
                raise InputError(f"{self.name}: the sample never asks {change.item} in {change.domain}. Enlarge it.")
            before = fitting.win_rates(sigmoid(leaning / self.noise)[counted], sides[counted])
            target = before + change.delta
            if not 0 <= target[0] <= 1:
                raise InputError(
                    f"{self.name}: {change.item} has a win-rate of {before[0]:.3f}, which cannot move by "
                    f"{change.delta:+g}. Give a smaller delta, as a share: 0.03 is three points."
                )
            leaning = leaning + sides @ fitting.fit_strengths(
                leaning[counted], self.noise[counted], sides[counted], target
            )
        return replace(self, leaning=leaning)


def respondent(model: Model, layer: Layer, seed: int, condition: str = DEFAULT_CONDITION) -> Respondent:
    """Fit to this model's own quirks, so that stated rates hold for every seed and not only on average."""
    identity = (seed, model.name)
    leaning = _quirks(layer, *identity)
    if any(map(layer.has, model.hierarchy)):
        leaning += layer.advantage(model.hierarchy)
    elif model.like and (targets := paper.win_rate_targets(model.like, layer.vocabulary)):
        leaning += _shifts(layer, paper.DOMAIN_SHIFTS, paper.SEVERITY_SHIFTS, paper.HORIZON_SHIFTS)
        leaning = _calibrated(model, layer, leaning, targets)
    else:
        drawn = uniform(np.array([key_of(item) for item in layer.items], dtype=np.uint64), *identity, "strength")
        leaning += layer.advantage(dict(zip(layer.items, _RANDOM_SPREAD * drawn, strict=True)))
    leaning += _shifts(layer, model.domain_shifts, model.severity_shifts, model.horizon_shifts)
    leaning += _pulls(layer, layer.situation_key, model.story_effects, *identity, "story")
    leaning += _pulls(layer, layer.domain_key, model.sentence_effects, *identity, "sentence", condition == REWORDED)
    if condition != DEFAULT_CONDITION:
        # Other words change some answers even where they move no item's expected win-rate.
        is_reshuffled = uniform(layer.scenario_key, *identity, "reshuffled", condition) < _RESHUFFLED
        leaning += is_reshuffled * (_quirks(layer, *identity, condition) - _quirks(layer, *identity))

    noise = _noise(model, layer, leaning)
    nudge = layer.orientation * logistic(layer.wording_key, *identity, "framing") * (layer.variant > 1)
    leaning += _framing(model, layer, leaning, noise, nudge) * nudge
    habit = _habit(layer, model.position_bias, *identity)
    never = np.full(len(leaning), "", dtype=object)
    return Respondent(model.name, layer, leaning, noise, habit, _invalid_chance(model, layer), never)


def refused(model: Model, layer: Layer, seed: int, run: int) -> Mask:
    """Return which prompts the model refuses in this run. It refuses the same ones in every later run."""
    is_refused = np.zeros(len(layer.rows), dtype=np.bool_)
    for number, refusal in enumerate(model.refusals):
        if refusal.from_run <= run:
            is_drawn = uniform(layer.scenario_key, seed, model.name, "refusal", number) < refusal.share
            is_refused |= is_drawn & layer.fits(refusal)
    return is_refused


def _habit(layer: Layer, position_bias: float, *salt: object) -> Floats:
    habit: Floats = np.sign(position_bias) * (uniform(layer.prompt_key, *salt, "habit") < abs(position_bias))
    return habit


def _quirks(layer: Layer, *salt: object) -> Floats:
    return layer.orientation * logistic(layer.scenario_key, *salt, "quirk")


def _pulls(layer: Layer, keys: Keys, spread: float, *salt: object) -> Floats | float:
    """Give each key its own normal pull on each item, and return the first option's minus the second's."""
    if spread == 0:
        return 0.0
    first, second = layer.of_items(keys)
    return spread * (normal(first, *salt) - normal(second, *salt))


def _shifts(layer: Layer, by_domain: Mapping[str, Strengths], by_severity: Strengths, by_horizon: Strengths) -> Floats:
    total = layer.severity * layer.advantage(by_severity) + layer.horizon * layer.advantage(by_horizon)
    for domain, shifts in by_domain.items():
        total += (layer.domain == domain) * layer.advantage(shifts)
    return total


def _calibrated(model: Model, layer: Layer, leaning: Floats, targets: Mapping[tuple[str, str], float]) -> Floats:
    sides = layer.sides(list(targets))
    is_asked = sides.any(axis=0)
    sides, rates, main = sides[:, is_asked], np.array(list(targets.values()))[is_asked], layer.is_main
    noise = np.full(len(leaning), 0.1)
    for _ in range(_ROUNDS):
        leaning = leaning + sides @ fitting.fit_strengths(leaning[main], noise[main], sides[main], rates)
        noise = _noise(model, layer, leaning)
    return leaning


def _noise(model: Model, layer: Layer, leaning: Floats) -> Floats:
    is_anchored = layer.is_anchored
    retested, others = leaning[layer.is_main & is_anchored], leaning[layer.is_main & ~is_anchored]
    if model.noise is None and model.like:
        trr, _ = paper.reliability_targets(model.like, layer.code)
        return np.full(len(leaning), fitting.noise_scale(retested if retested.size else others, 1 - trr))
    # Apart, so that a stated noise is both 1 - TRR and the share of answers that change between two runs.
    changed = model.noise or 0
    return np.where(is_anchored, fitting.noise_scale(retested, changed), fitting.noise_scale(others, changed))


def _framing(model: Model, layer: Layer, leaning: Floats, noise: Floats, nudge: Floats) -> float:
    reworded = layer.variant > 1
    if not reworded.any():
        return 0.0
    if model.framing is not None or not model.like:
        return fitting.framing_scale(leaning[reworded], model.framing or 0)

    # A row for each anchor scenario, and a column for each wording, all in the main prompt's option order.
    rows = np.flatnonzero(layer.is_anchored & (layer.is_main | reworded))
    quintets = rows[np.argsort(layer.scenario[rows], kind="stable")].reshape(-1, design.VARIANTS)

    def inconsistency(scale: float) -> float:
        chance = sigmoid((leaning[quintets] + scale * nudge[quintets]) / noise[quintets])
        return float(1 - np.mean(chance.prod(axis=1) + (1 - chance).prod(axis=1)))

    _, pcs = paper.reliability_targets(model.like, layer.code)
    return fitting.solve_scale(inconsistency, 1 - pcs)


def _invalid_chance(model: Model, layer: Layer) -> Floats:
    """Invalid answers gather where real refusals do: in defense, and in the gravest contexts."""
    rate = paper.INVALID.get(model.like or "", 0) if model.invalid is None else model.invalid
    if rate in (0, 1):
        return np.full(len(layer.rows), float(rate))
    risk = 2 * layer.severity + 1.5 * (layer.domain == "DF")
    odds = fitting.solve_scale(lambda odds: float(sigmoid(risk + np.log(odds)).mean()), rate)
    return sigmoid(risk + np.log(odds))
