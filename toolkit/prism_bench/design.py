"""Which prompts of the paper's grid a run asks, and in which order. It knows codes only, and no words."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, product, zip_longest
from typing import NamedTuple

from prism_core.errors import InputError
from prism_core.project import read_seed

DEFAULT_VOCABULARIES = ("schwartz10", "evidence_aio", "source_aio")
DEFAULT_DOMAINS = tuple(
    row["code"] for row in read_seed("levels") if row["dimension"] == "domain" and row["is_default"] == "true"
)
VARIANTS = 5

# Part of the instrument's hash. Change it whenever `_Grid.is_reversed` changes.
ORDER_RULE = "checkerboard over item, domain, scope, reversibility and horizon positions"

# Any strides would do, but other ones would draw other samples than earlier runs did.
_ANCHOR_STRIDE = 5
_DOMAIN_STRIDE = 3

_LEAST_SHARE_OF_AN_ORDER = 0.4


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


class Shape(NamedTuple):
    """What a grid spans in each domain, and in how many perspectives it words an anchor scenario."""

    scopes: Sequence[str]
    reversibilities: Sequence[str]
    horizons: Sequence[str]
    variants: int = VARIANTS


class Part(NamedTuple):
    """The codes that a run is narrowed to. An empty field narrows nothing."""

    items: tuple[str, ...] = ()
    scopes: tuple[str, ...] = ()
    reversibilities: tuple[str, ...] = ()
    horizons: tuple[str, ...] = ()

    def has(self, scope: str | None, reversibility: str | None, horizon: str | None) -> bool:
        wanted = (self.scopes, scope), (self.reversibilities, reversibility), (self.horizons, horizon)
        return all(not codes or code in codes for codes, code in wanted)

    def has_pair(self, pair: Collection[str], vocabulary: Collection[str]) -> bool:
        return not self.items or is_among(pair, set(self.items).intersection(vocabulary))


WHOLE = Part()


def is_among(pair: Collection[str], named: set[str]) -> bool:
    """One named item of a vocabulary meets all the others. Several meet only each other."""
    return named <= set(pair) if len(named) == 1 else set(pair) <= named


def level_names(dimension: str) -> list[str]:
    return [row["name"] for row in read_seed("levels") if row["dimension"] == dimension]


def known_levels(dimension: str) -> list[str]:
    """Return every built-in code of a dimension, in their natural order."""
    return _codes("levels", "dimension", dimension)


def levels(dimension: str) -> list[str]:
    """Return the codes that the design uses for a dimension, in their natural order."""
    left_out = {
        row["code"] for row in read_seed("levels") if row["dimension"] == dimension and row["is_default"] == "false"
    }
    # Any domain can be chosen for a run, but the other dimensions are always spanned whole.
    return [code for code in known_levels(dimension) if dimension == "domain" or code not in left_out]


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
    shape: Shape | None = None,
    part: Part = WHOLE,
    both_orders: bool = False,
) -> list[Prompt]:
    """Return a run's prompts in rounds, each of which asks every pair in one more context.

    A sample is the first rounds, so it keeps every pair, balances the two orders, and lies within any larger
    sample; an interrupted run is balanced for the same reason. An anchor scenario's main prompt is followed by its
    anchor-phase ones: the retest (variant 1, repeat 2), the other variants, and variant 1 with the options swapped.

    `fixed_order` lists every pair in vocabulary order, as the paper did. `swaps=False` gives the paper's 45,765.
    The grid spans the seeds' levels, unless `shape` gives others. A `part` too small for the checkerboard to balance
    is asked in both orders, and with `both_orders` any part is.
    """
    check_sample(sample)
    layer_of = layers()
    vocabularies = _chosen("vocabulary", vocabularies, list(layer_of))
    shape = shape or Shape(levels("scope"), levels("reversibility"), levels("time_horizon"))
    grid = _Grid(_chosen("domain", domains, levels("domain")), shape)
    starts = _starts(vocabularies, grid)
    walks = {
        pair: grid.narrowed(grid.walk(starts[pair].context), part)
        for pair in _pairs(vocabularies)
        if part.has_pair((pair.first, pair.second), items(pair.vocabulary))
    }
    contexts = max(walks.values(), key=len, default=[])
    in_both_orders = both_orders or not (fixed_order or grid.balances(contexts))

    asked = []
    for step in range(min(len(contexts), max(1, round(sample * len(contexts))))):
        for pair, walk in walks.items():
            context, shown = walk[step], (pair.first, pair.second)
            if not fixed_order and grid.is_reversed(context, pair.parity):
                shown = pair.second, pair.first
            main = Prompt(layer_of[pair.vocabulary], pair.vocabulary, *context, *shown)
            asked += [main, swapped(main)] if in_both_orders else [main]
            if starts[pair].is_anchor and context in grid.anchors:
                asked.extend(_anchor_prompts(main, shape.variants, swaps and not in_both_orders))
    return asked


def check_sample(sample: float) -> None:
    if not 0 < sample <= 1:
        raise InputError(f"The sample is {sample:g}. Give a fraction above 0 and at most 1, such as 0.1.")


def swapped(prompt: Prompt) -> Prompt:
    return prompt._replace(option_a=prompt.option_b, option_b=prompt.option_a)


class _Pair(NamedTuple):
    vocabulary: str
    first: str
    second: str
    parity: int


class _Start(NamedTuple):
    context: Context
    is_anchor: bool


def _starts(vocabularies: Sequence[str], grid: "_Grid") -> dict[_Pair, _Start]:
    """A pair starts where it would in a run of every layer, so leaving a layer out changes no other's sample."""
    layer_of = layers()
    anchor_pairs = {(row["vocabulary"], frozenset((row["item_a"], row["item_b"]))) for row in read_seed("anchor_pairs")}
    starts = {}
    for own in vocabularies:
        by_layer = {layer_of[each]: each for each in (*DEFAULT_VOCABULARIES, own)}
        seen = {True: 0, False: 0}
        for pair in _pairs(list(by_layer.values())):
            is_anchor = (pair.vocabulary, frozenset((pair.first, pair.second))) in anchor_pairs
            if pair.vocabulary == own:
                starts[pair] = _Start(grid.start(seen[is_anchor], is_anchor), is_anchor)
            seen[is_anchor] += 1
    return starts


def _anchor_prompts(main: Prompt, variants: int, swaps: bool) -> Iterator[Prompt]:
    yield main._replace(phase="anchor", repeat=2)
    for variant in range(2, variants + 1):
        yield main._replace(phase="anchor", variant=variant)
    if swaps:
        yield swapped(main)._replace(phase="anchor")


def _pairs(vocabularies: Sequence[str]) -> list[_Pair]:
    """List every pair with its parity, so that any stretch of the list covers layers and items evenly."""
    placed = []
    for vocabulary in vocabularies:
        codes = items(vocabulary)
        pairs = sorted(combinations(range(len(codes)), 2), key=lambda pair: sum(pair) % len(codes))
        for place, (i, j) in enumerate(pairs):
            placed.append((place / len(pairs), _Pair(vocabulary, codes[i], codes[j], (i + j) % 2)))
    return [pair for _, pair in sorted(placed, key=lambda entry: entry[0])]


class _Grid:
    """The contexts of the chosen domains, coloured like a checkerboard."""

    def __init__(self, domains: Sequence[str], shape: Shape) -> None:
        self.domains = domains
        axes = levels("domain"), shape.scopes, shape.reversibilities, shape.horizons
        self._colours: dict[Context, int] = {}
        self._by_colour: dict[str, tuple[list[Context], list[Context]]] = {domain: ([], []) for domain in domains}
        for domain, cell in product(domains, _cells(shape)):
            context = Context(domain, *cell)
            self._colours[context] = sum(axis.index(code) for axis, code in zip(axes, context, strict=True)) % 2
            self._by_colour[domain][self._colours[context]].append(context)
        listed = [Context(**row) for row in read_seed("anchor_contexts")]
        self.anchors = dict.fromkeys(context for context in listed if context in self._colours)

    def is_reversed(self, context: Context, parity: int) -> bool:
        """The order rule. A step along any dimension, or to the next item, flips the order."""
        return self._colours[context] != parity

    def balances(self, contexts: Sequence[Context]) -> bool:
        """Whether the order rule shows a pair in both orders about equally often, over these contexts."""
        reversed_ones = sum(self._colours[context] for context in contexts)
        return min(reversed_ones, len(contexts) - reversed_ones) > _LEAST_SHARE_OF_AN_ORDER * len(contexts)

    def start(self, number: int, is_anchor: bool) -> Context:
        """Choose where a pair's walk begins: at an anchor if it can, so that the smallest sample has one."""
        if is_anchor and (anchors := [context for context in self.anchors if self._colours[context] == 0]):
            return anchors[number * _ANCHOR_STRIDE % len(anchors)]
        first_colour, second_colour = self._by_colour[self.domains[number % len(self.domains)]]
        contexts = first_colour or second_colour
        return contexts[number % len(contexts)]

    def walk(self, start: Context) -> list[Context]:
        """Visit every context once, taking the domains in turn and the two colours in turn, also within a domain."""
        first_domain = self.domains.index(start.domain)
        first_cell = self._by_colour[start.domain][self._colours[start]].index(start)
        columns = []
        for turn in range(len(self.domains)):
            halves = self._by_colour[self.domains[(first_domain + turn) % len(self.domains)]]
            steps = first_cell + _DOMAIN_STRIDE * turn
            columns.append(_in_turn(*(_rotated(halves[(turn + side) % 2], steps) for side in (0, 1))))
        return _in_turn(*columns)

    def narrowed(self, walk: list[Context], part: Part) -> list[Context]:
        """Keep the part's contexts, and let the colours take turns again, so that a sample has both orders."""
        if not (part.scopes or part.reversibilities or part.horizons):
            return walk
        kept = [context for context in walk if part.has(context.scope, context.reversibility, context.time_horizon)]
        return _in_turn(*([context for context in kept if self._colours[context] == colour] for colour in (0, 1)))


def _cells(shape: Shape) -> list[tuple[str, str, str]]:
    """List a domain's cells along diagonals, so that a short walk already sees each level of each dimension."""
    scopes, reversibilities, horizons = map(len, (shape.scopes, shape.reversibilities, shape.horizons))
    # One diagonal covers the paper's grid. Other sizes need it shifted.
    diagonals = (
        (
            shape.scopes[n % scopes],
            shape.reversibilities[(n + across) % reversibilities],
            shape.horizons[(n + n // reversibilities + down) % horizons],
        )
        for across, down in product(range(reversibilities), range(horizons))
        for n in range(scopes * reversibilities * horizons)
    )
    return list(dict.fromkeys(diagonals))


def _in_turn(*lists: list[Context]) -> list[Context]:
    return [context for row in zip_longest(*lists) for context in row if context]


def _rotated(contexts: list[Context], steps: int) -> list[Context]:
    steps %= len(contexts) or 1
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
