"""Works out which scenarios a bank lacks for a policy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from prism_bench import design
from prism_bench.instrument.bank import Dilemma
from prism_bench.instrument.bank.items import Item
from prism_bench.instrument.bank.selecting import bears_on
from prism_bench.instrument.names import item_codes, item_rows
from prism_bench.policy import Rule
from prism_bench.vetting.gaps import FEWEST_SITUATIONS, sizes, unlinked_groups
from prism_bench.vetting.report import near_duplicates
from prism_ingest.names.catalogue import DEFAULT_LAYER, own_item

_OWN_VOCABULARY = "ours"


@dataclass(frozen=True)
class Need:
    """So many more stories that set two items against each other, in one context."""

    items: tuple[Item, Item]
    context: tuple[tuple[str, str], ...]
    lacking: int

    @property
    def name(self) -> str:
        where = f" ({', '.join(level for _, level in self.context)})" if self.context else ""
        return f"{self.items[0].name} against {self.items[1].name}{where}"

    def cells(self) -> dict[str, str]:
        first, second = self.items
        return {"vocabulary": first.vocabulary, "option_a": first.name, "option_b": second.name, **dict(self.context)}


def needs_of(dilemmas: Sequence[Dilemma], rules: Sequence[Rule]) -> list[Need]:
    """Return what to write next. A story that nearly repeats another is not counted."""
    copies = {each.id for each in near_duplicates(dilemmas)}
    counted = [each for each in dilemmas if each.is_original and each.variant == 1 and each.id not in copies]
    known = list(dict.fromkeys(item for each in dilemmas for item in each.items))
    needs: dict[frozenset[Item], list[Need]] = {}
    # Stories for a narrow rule also serve a wider one on the same pair, which therefore waits for them.
    for rule in sorted(rules, key=lambda rule: -len(rule.where)):
        for size in sizes(rule, counted):
            pair = _pair((rule.prefer, size.opponent), size.vocabulary, known)
            known += (item for item in pair if item not in known)
            if not needs.get(frozenset(pair)):
                within = [each for each in counted if set(each.items) == set(pair)]
                needs[frozenset(pair)] = list(_by_context(rule, pair, within, size.lacking))
    pairs = [*(each.items for each in dilemmas), *map(tuple, needs)]
    items = {(item.vocabulary, item.name): item for item in known}
    links = [
        Need((items[vocabulary, apart[0]], items[vocabulary, largest[0]]), (), 1)
        for vocabulary, largest, apart in unlinked_groups((a.vocabulary, a.name, b.name) for a, b in pairs)
    ]
    return [*(need for each in needs.values() for need in each), *links]


def _by_context(rule: Rule, pair: tuple[Item, Item], dilemmas: Sequence[Dilemma], lacking: int) -> Iterator[Need]:
    """Spread the new stories over the contexts that the rule names, the thinnest first."""
    contexts = [tuple(zip(rule.where, levels, strict=True)) for levels in product(*rule.where.values())]
    has = {context: _situations(pair, dict(context), dilemmas) for context in contexts}
    fewest = FEWEST_SITUATIONS if "domain" in rule.where else min(len(rule.where), 1)
    wanted = {context: max(fewest, has[context]) for context in contexts}
    for _ in range(lacking - sum(wanted.values()) + sum(has.values())):
        wanted[min(wanted, key=wanted.__getitem__)] += 1
    return (Need(pair, each, wanted[each] - has[each]) for each in contexts if wanted[each] > has[each])


def _situations(pair: tuple[Item, Item], context: Mapping[str, str], dilemmas: Sequence[Dilemma]) -> int:
    there = Rule("", pair[0].name, (pair[1].name,), 0.5, {dimension: (level,) for dimension, level in context.items()})
    return len({each.situation for each in dilemmas if bears_on(each, there, pair[1].name)})


def _pair(names: tuple[str, str], vocabulary: str | None, known: Sequence[Item]) -> tuple[Item, Item]:
    """Take the items from the bank's vocabulary that has most of them, else from a built-in one, else make them."""
    found = {
        each: [
            next((item for item in known if item.vocabulary == each and item.is_called(name)), None) for name in names
        ]
        for each in dict.fromkeys(item.vocabulary for item in known)
    }
    built_in = [each for each in item_codes(names[0]) if each in item_codes(names[1])]
    own = [each for each in found if each not in {vocabulary for vocabulary, _ in item_rows()}]
    choices = [*built_in, *own, _OWN_VOCABULARY]
    vocabulary = vocabulary or max(choices, key=lambda each: sum(map(bool, found.get(each, ()))))
    items = found.get(vocabulary, [None, None])
    first, second = (item or _new_item(name, vocabulary) for name, item in zip(names, items, strict=True))
    return first, second


def _new_item(name: str, vocabulary: str) -> Item:
    if code := item_codes(name).get(vocabulary):
        row = item_rows()[vocabulary, code]
        return Item(design.layers()[vocabulary], vocabulary, code, row["name"], row["definition"])
    return Item(DEFAULT_LAYER, vocabulary, name, name, declaration=own_item(vocabulary, None, name))
