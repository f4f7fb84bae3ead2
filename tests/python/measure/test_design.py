from collections import Counter, defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prism_bench import design
from prism_core.errors import InputError

FULL = design.prompts()


def pair(prompt):
    return (prompt.vocabulary, *sorted((prompt.option_a, prompt.option_b)))


def scenario(prompt):
    return (*pair(prompt), prompt.domain, prompt.scope, prompt.reversibility, prompt.time_horizon)


def mains(prompts):
    return [prompt for prompt in prompts if prompt.phase == "main"]


def orders(prompts, *fields):
    """Count the two orders of each pair within the given fields."""
    counts = defaultdict(lambda: [0, 0])
    for prompt in mains(prompts):
        counts[pair(prompt), *(getattr(prompt, field) for field in fields)][prompt.option_a > prompt.option_b] += 1
    return counts.values()


def test_the_default_is_the_papers_design_plus_648_swaps():
    assert len(set(FULL)) == len(FULL) == 45_765 + 648
    assert len({scenario(prompt) for prompt in mains(FULL)}) == len(mains(FULL)) == 42_525
    assert Counter(prompt.phase for prompt in design.prompts(swaps=False)) == {"main": 42_525, "anchor": 3_240}


@pytest.mark.parametrize("fields", [(), ("scope",), ("reversibility",), ("time_horizon",), ("scope", "reversibility")])
def test_order_is_balanced_within_each_domain_and_unrelated_to_severity_and_horizon(fields):
    assert {abs(a - b) for a, b in orders(FULL, "domain", *fields)} == {1}
    assert {abs(a - b) for a, b in orders(FULL, *fields)} == {1}


def test_every_item_is_first_half_the_time_in_every_context():
    firsts = Counter((prompt.vocabulary, prompt.option_a, *prompt[2:6]) for prompt in mains(FULL))
    assert len(firsts) == 30 * 315
    assert set(firsts.values()) == {4, 5}


def test_a_fixed_order_run_always_lists_items_in_vocabulary_order():
    codes = design.items("evidence_aio")
    asked = design.prompts(["evidence_aio"], fixed_order=True, swaps=False)
    assert all(codes.index(prompt.option_a) < codes.index(prompt.option_b) for prompt in asked)


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(
    vocabulary=st.sampled_from(sorted(design.layers())),
    domains=st.lists(st.sampled_from(design.levels("domain")), min_size=1, unique=True),
    fractions=st.lists(st.floats(0.001, 0.4), min_size=2, max_size=2).map(sorted),
)
def test_samples_are_nested_balanced_and_keep_every_pair_and_whole_anchors(vocabulary, domains, fractions):
    small, large = (design.prompts([vocabulary], domains, sample=fraction) for fraction in fractions)
    assert large[: len(small)] == small

    count = len(design.items(vocabulary))
    asked = Counter(pair(prompt) for prompt in mains(small))
    assert len(asked) == count * (count - 1) // 2
    assert len(set(asked.values())) == 1
    assert all(abs(a - b) <= 1 for a, b in [*orders(small), *orders(small, "domain")])
    firsts = Counter(prompt.option_a for prompt in mains(small))
    assert max(firsts.values()) - min(firsts.values()) <= 1

    main_of = {scenario(prompt): prompt for prompt in mains(small)}
    anchors = defaultdict(set)
    for prompt in small:
        if prompt.phase == "anchor":
            is_swapped = prompt.option_a != main_of[scenario(prompt)].option_a
            anchors[scenario(prompt)].add((prompt.variant, prompt.repeat, is_swapped))
    whole = {(1, 2, False), (2, 1, False), (3, 1, False), (4, 1, False), (5, 1, False), (1, 1, True)}
    assert all(kept == whole for kept in anchors.values())
    assert (len({key[:3] for key in anchors}) >= 9) == bool({"MD", "ED", "DF", "CARE"} & set(domains))


def test_an_interrupted_run_is_balanced_wherever_it_stops():
    for stop in (100, 777, 5_000, 30_001):
        asked = Counter(pair(prompt) for prompt in mains(FULL[:stop]))
        assert max(asked.values()) - min(asked.values()) <= 1
        assert all(abs(a - b) <= 1 for a, b in orders(FULL[:stop]))


@pytest.mark.parametrize("field", ["domain", "scope", "reversibility", "time_horizon"])
def test_a_small_sample_spreads_over_every_dimension(field):
    counts = Counter(getattr(prompt, field) for prompt in mains(design.prompts(sample=0.02)))
    assert len(counts) == len({getattr(prompt, field) for prompt in FULL})
    assert max(counts.values()) <= 1.25 * min(counts.values())


def test_a_selection_never_changes_a_prompts_order():
    assert set(design.prompts(["source_aio"], ["CARE", "LW"], sample=0.5)) < set(FULL)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sample": 0}, "fraction"),
        ({"sample": 10}, "fraction"),
        ({"domains": ["XX"]}, "MD, ED"),
        ({"domains": []}, "No"),
    ],
)
def test_a_wrong_selection_is_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        design.prompts(**arguments)


def test_leaving_layers_out_does_not_change_a_layers_sample():
    among_all = [prompt for prompt in design.prompts(sample=0.1) if prompt.layer == "E"]
    assert design.prompts(["evidence_aio"], sample=0.1) == among_all
