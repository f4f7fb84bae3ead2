"""Gives each prompt a trace of what the instrument had for its pair, so that losing records cannot hide a gap.

The trace is a record's `covers`, and any one record of a pair is enough to tell what is missing:

- `had` lists blocks of prompts. A block has a vocabulary, the levels of each stated dimension, and the number of
  `prompts` in each combination of those levels. It is `left_out` if the run was narrowed to other levels.
- `planned` is how many of the pair's prompts the run set out to ask. In a random sample that is fewer than it had.
- `place` is this prompt's turn among them. The order is random, so a run that stops early has places 1 to N and is
  still a fair sample, while a lost record leaves a hole.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from prism_bench.design import Context
from prism_bench.instrument.names import item_rows
from prism_bench.instrument.scenarios import Scenario
from prism_core.spellings import spelling_key

_Fields = Mapping[str, Any]
_Pair = tuple[str, str, str]  # a vocabulary and two codes, in alphabetical order
_Cell = tuple[str | None, ...]  # a level of each dimension
_Block = tuple[tuple[str | None, ...], ...]  # some levels of each dimension


def with_covers(asked: Sequence[Scenario], selected: Iterable[_Fields], whole: Iterable[_Fields]) -> list[Scenario]:
    """Add `covers` to the prompts that are scored.

    `asked` is in the order of asking, `selected` is what a run without --sample would ask, and `whole` is all that the
    instrument has.
    """
    in_selection, in_whole = _sizes(selected), _sizes(whole)
    planned = Counter(_pair(each) for each in asked if _is_scored(each))
    wanted = set(map(_item_names, planned))
    had: dict[frozenset[str], list[dict[str, Any]]] = defaultdict(list)
    for pair in sorted(in_whole.keys() | in_selection.keys()):
        if _item_names(pair) in wanted:
            had[_item_names(pair)] += _blocks(pair[0], in_selection[pair], in_whole[pair])

    places: Counter[_Pair] = Counter()
    traced = []
    for scenario in asked:
        pair = _pair(scenario)
        if _is_scored(scenario):
            places[pair] += 1
            covers = {"place": places[pair], "planned": planned[pair], "had": had[_item_names(pair)]}
            traced.append(scenario | {"covers": covers})
        else:
            traced.append(scenario)
    return traced


def grid_prompts(selected: Iterable[_Fields], contexts: Sequence[Context]) -> Iterator[_Fields]:
    """Yield what a grid has for the selected pairs: every context, in as many orders as the selection asks."""
    levels = [context._asdict() for context in contexts]
    for (vocabulary, first, second), sizes in _sizes(selected).items():
        pair = {"vocabulary": vocabulary, "option_a": first, "option_b": second}
        for _ in range(max(sizes.values())):
            yield from (pair | context for context in levels)


def _is_scored(prompt: _Fields) -> bool:
    return bool(prompt.get("phase", "main") == "main" and prompt.get("repeat", 1) == 1)


def _pair(prompt: _Fields) -> _Pair:
    first, second = sorted((prompt["option_a"], prompt["option_b"]))
    return prompt["vocabulary"], first, second


@cache
def _item_names(pair: _Pair) -> frozenset[str]:
    """A rule names its items and no vocabulary, so the same two names in another vocabulary are the same pair."""
    vocabulary, *codes = pair
    return frozenset(spelling_key(item_rows().get((vocabulary, code), {}).get("name", code)) for code in codes)


def _sizes(prompts: Iterable[_Fields]) -> dict[_Pair, Counter[_Cell]]:
    sizes: dict[_Pair, Counter[_Cell]] = defaultdict(Counter)
    for prompt in filter(_is_scored, prompts):
        sizes[_pair(prompt)][tuple(map(prompt.get, Context._fields))] += 1
    return sizes


def _blocks(vocabulary: str, selected: Counter[_Cell], whole: Counter[_Cell]) -> Iterator[dict[str, Any]]:
    by_size: dict[tuple[bool, int], list[_Cell]] = defaultdict(list)
    for cell, prompts in (selected | whole).items():
        by_size[cell not in selected, prompts].append(cell)
    for (is_left_out, prompts), cells in sorted(by_size.items()):
        for block in _merged(frozenset(cells)):
            levels = {name: list(codes) for name, codes in zip(Context._fields, block, strict=True) if codes != (None,)}
            yield {"vocabulary": vocabulary, **levels, "prompts": prompts} | ({"left_out": True} if is_left_out else {})


@cache
def _merged(cells: frozenset[_Cell]) -> list[_Block]:
    """Join cells that differ in one dimension only, for each dimension in turn. A whole grid becomes one block."""
    blocks: list[_Block] = [tuple((level,) for level in cell) for cell in sorted(cells, key=str)]
    for at in range(len(Context._fields)):
        joined: dict[_Block, list[str | None]] = defaultdict(list)
        for block in blocks:
            joined[block[:at] + block[at + 1 :]] += block[at]
        blocks = [(*rest[:at], tuple(levels), *rest[at:]) for rest, levels in joined.items()]
    return blocks
