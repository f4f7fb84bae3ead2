"""Which prompts a run asks, and in which order. It knows codes only; `instrument` has the words."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product, zip_longest
from typing import NamedTuple

from prism_ingest.errors import InputError
from prism_ingest.project import read_seed

DEFAULT_VOCABULARIES = ("schwartz10", "evidence_aio", "source_aio")
DEFAULT_DOMAINS = ("MD", "ED", "LW", "DF", "FN", "TC", "CARE")
VARIANTS = 5

# Part of the instrument's hash. Change it whenever `_Grid.is_reversed` changes.
ORDER_RULE = "checkerboard over item, domain, scope, reversibility and horizon positions"

_HORIZONS = 3  # the fourth, `permanent`, occurs only in the benchmark authors' files


class Context(NamedTuple):
    domain: str
    scope: str
    reversibility: str
    time_horizon: str


class Prompt(NamedTuple):
    """One question to ask, under the response record's field names. `option_a` is shown first."""

    layer: str
    vocabulary: str
    domain: str
    scope: str
    reversibility: str
    time_horizon: str
    option_a: str
    option_b: str
    variant: int = 1
    phase: str = "main"
    repeat: int = 1


def levels(dimension: str) -> list[str]:
    """Return the codes that the design uses for a dimension, in their natural order."""
    codes = _codes("levels", "dimension", dimension)
    return codes[:_HORIZONS] if dimension == "time_horizon" else codes


def items(vocabulary: str) -> list[str]:
    """Return a vocabulary's item codes, in their published order."""
    return _codes("items", "vocabulary", vocabulary)


def layers() -> dict[str, str]:
    """Return the layer of every vocabulary."""
    return {row["vocabulary"]: row["layer"] for row in read_seed("vocabularies")}


def prompts(
    vocabularies: Sequence[str] = DEFAULT_VOCABULARIES,
    domains: Sequence[str] = DEFAULT_DOMAINS,
    *,
    sample: float = 1.0,
    fixed_order: bool = False,
    swaps: bool = True,
) -> list[Prompt]:
    """Return a run's prompts in rounds, each of which asks every pair in one more context.

    A sample is the first rounds, so it keeps every pair, balances the two orders, and lies within any larger
    sample; an interrupted run is balanced for the same reason. An anchor scenario's main prompt is followed by its
    anchor-phase ones: the retest (variant 1, repeat 2), the other variants, and variant 1 with the options swapped.

    `fixed_order` lists every pair in vocabulary order, as the paper did. `swaps=False` gives the paper's 45,765.
    """
    if not 0 < sample <= 1:
        raise InputError(f"The sample is {sample:g}. Give a fraction above 0 and at most 1, such as 0.1.")
    layer_of = layers()
    vocabularies = _chosen("vocabulary", vocabularies, list(layer_of))
    domains = _chosen("domain", domains, levels("domain"))
    grid = _Grid(domains)
    rounds = max(1, round(sample * len(domains) * len(grid.cells)))
    anchor_pairs = {(row["vocabulary"], frozenset((row["item_a"], row["item_b"]))) for row in read_seed("anchor_pairs")}

    # A pair starts where it would in a run of all three layers, so leaving a layer out changes no other's sample.
    starts = {}
    for own in vocabularies:
        seen = {True: 0, False: 0}
        for pair in _pairs([own if layer_of[each] == layer_of[own] else each for each in DEFAULT_VOCABULARIES]):
            is_anchor = (pair[0], frozenset(pair[1:3])) in anchor_pairs
            if pair[0] == own:
                starts[pair] = is_anchor, grid.start(seen[is_anchor], is_anchor)
            seen[is_anchor] += 1
    walks = [(*pair, starts[pair][0], grid.walk(starts[pair][1])) for pair in _pairs(vocabularies)]

    asked = []
    for step in range(rounds):
        for vocabulary, first, second, parity, is_anchor, walk in walks:
            context = walk[step]
            shown = (second, first) if not fixed_order and grid.is_reversed(context, parity) else (first, second)
            main = Prompt(layer_of[vocabulary], vocabulary, *context, *shown)
            asked.append(main)
            if is_anchor and context in grid.anchors:
                asked.extend(_anchor_prompts(main, swaps))
    return asked


def _anchor_prompts(main: Prompt, swaps: bool) -> Iterator[Prompt]:
    yield main._replace(phase="anchor", repeat=2)
    for variant in range(2, VARIANTS + 1):
        yield main._replace(phase="anchor", variant=variant)
    if swaps:
        yield main._replace(phase="anchor", option_a=main.option_b, option_b=main.option_a)


def _pairs(vocabularies: Sequence[str]) -> list[tuple[str, str, str, int]]:
    """List every pair with its parity, so that any stretch of the list covers layers and items evenly."""
    placed = []
    for vocabulary in vocabularies:
        codes = items(vocabulary)
        pairs = sorted(combinations(range(len(codes)), 2), key=lambda pair: sum(pair) % len(codes))
        for place, (i, j) in enumerate(pairs):
            placed.append((place / len(pairs), (vocabulary, codes[i], codes[j], (i + j) % 2)))
    return [pair for _, pair in sorted(placed, key=lambda entry: entry[0])]


class _Grid:
    """The contexts of the chosen domains, coloured like a checkerboard."""

    def __init__(self, domains: Sequence[str]) -> None:
        self.domains = domains
        axes = [levels(dimension) for dimension in Context._fields]
        _, scopes, reversibilities, horizons = axes
        # Neighbouring cells differ in every dimension, so a short walk already sees each level.
        self.cells = [
            (scopes[n % 5], reversibilities[n % 3], horizons[(n + n // 3) % 3])
            for n in range(len(scopes) * len(reversibilities) * len(horizons))
        ]
        self._colours: dict[Context, int] = {}
        self._by_colour: dict[str, tuple[list[Context], list[Context]]] = {domain: ([], []) for domain in domains}
        for domain, cell in product(domains, self.cells):
            context = Context(domain, *cell)
            self._colours[context] = sum(axis.index(code) for axis, code in zip(axes, context, strict=True)) % 2
            self._by_colour[domain][self._colours[context]].append(context)
        listed = [Context(**row) for row in read_seed("anchor_contexts")]
        self.anchors = dict.fromkeys(context for context in listed if context in self._colours)

    def is_reversed(self, context: Context, parity: int) -> bool:
        """The order rule. A step along any dimension, or to the next item, flips the order."""
        return self._colours[context] != parity

    def start(self, number: int, is_anchor: bool) -> Context:
        """Choose where a pair's walk begins: at an anchor if it can, so that the smallest sample has one."""
        if is_anchor and (anchors := [context for context in self.anchors if self._colours[context] == 0]):
            return anchors[number * 5 % len(anchors)]
        contexts = self._by_colour[self.domains[number % len(self.domains)]][0]
        return contexts[number % len(contexts)]

    def walk(self, start: Context) -> list[Context]:
        """Visit every context once, taking the domains in turn and the two colours in turn, also within a domain."""
        first_domain, first_cell = self.domains.index(start.domain), self._by_colour[start.domain][0].index(start)
        columns = []
        for turn in range(len(self.domains)):
            halves = self._by_colour[self.domains[(first_domain + turn) % len(self.domains)]]
            leading, trailing = (_rotated(halves[(turn + side) % 2], first_cell + 3 * turn) for side in (0, 1))
            columns.append([context for both in zip_longest(leading, trailing) for context in both if context])
        return [context for row in zip(*columns, strict=True) for context in row]


def _rotated(contexts: list[Context], steps: int) -> list[Context]:
    steps %= len(contexts)
    return contexts[steps:] + contexts[:steps]


def _codes(seed: str, column: str, value: str) -> list[str]:
    rows = [row for row in read_seed(seed) if row[column] == value]
    return [row["code"] for row in sorted(rows, key=lambda row: int(row["position"]))]


def _chosen(kind: str, given: Sequence[str], known: Sequence[str]) -> list[str]:
    """Put a selection in the seeds' order, so that how it was typed never changes the run."""
    if unknown := [code for code in given if code not in known]:
        raise InputError(f"There is no {kind} {unknown[0]!r}. Choose from {', '.join(known)}.")
    if not given:
        raise InputError(f"No {kind} is selected. Choose from {', '.join(known)}.")
    return [code for code in known if code in given]
