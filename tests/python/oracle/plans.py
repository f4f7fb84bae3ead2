"""The runs of the generated studies: one for each hard case, and some with every setting drawn at random."""

from dataclasses import dataclass, replace
from itertools import product

from oracle.records import OWN_DOMAINS


@dataclass(frozen=True)
class Plan:
    """How one run is made. The shares are chances per scenario or per record."""

    model: str
    run_id: str = "only"
    day: int | None = 0
    vocabularies: tuple = ("schwartz10",)
    domains: tuple = ("MD", "DF")
    cells: int = 2
    items: int = 19
    kept: float = 1
    islands: bool = False
    favourites: tuple = ()  # (item, domain or None, log-odds)
    noise: float = 0.1
    by_position: float = 0  # the share of prompts that go to the first option
    order: str = "alternating"  # or fixed, reversed, random or tilted (60 to 40)
    both_orders: float = 0.15
    anchored: float = 0.2
    variants: int = 5
    ragged: float = 0.1
    invalid: float = 0.004
    untidy: float = 0.03
    unknown: float = 0
    omit: tuple = ()
    instrument: str | None = "one"
    temperature: float | None = None
    is_accepted: bool = False
    stories: int = 1  # scenarios in each cell, told apart by their ids
    ids: str | None = None  # "scenario", or "call" for an id on each call of one scenario
    situations: int = 0  # how many stated situations the scenarios share, across their domains
    story_effects: float = 0
    refuses: tuple = ()  # (domain or item, share)
    clock: str = "call"  # or batch, for one timestamp on all, or stray, for one that is years out
    words: str | None = None  # what the prompts' hashes depend on besides the prompt, if they have any
    noted: tuple = ()  # (field, value), for every record
    reverses: float = 0  # the share of scenarios on which it takes the other option
    abstains: tuple = ()  # (tool, `both` or `none`, share)
    copies: int = 0  # how many scenarios tell each story, if the records carry their stories
    is_paired: bool = False  # whether both orders of every scenario are main


def plans(generator):
    three = ("schwartz10", "evidence_aio", "source_aio")
    yield from (
        Plan(f"peer-{n}", vocabularies=three, kept=1 - n / 12, temperature=0 if n % 2 else None) for n in range(5)
    )
    yield Plan("peer-0", "earlier", day=-7, vocabularies=three)
    yield Plan("peer-warm", vocabularies=("schwartz10",), domains=("MD", "ED"), temperature=0.7)
    yield from (
        Plan(f"other-{n}", vocabularies=("evidence", "source"), instrument=None, omit=("vocabulary",)) for n in (1, 2)
    )
    yield from (
        Plan(
            f"flat-{n}",
            vocabularies=three,
            items=2,
            instrument="flat",
            order="fixed",
            by_position=True,
            both_orders=0,
            invalid=0,
            untidy=0,
        )
        for n in range(3)
    )

    refined = Plan("refined", vocabularies=("schwartz19",), variants=3, favourites=(("Ses", None, 9),))
    yield from (refined, replace(refined, model="refined-bare", omit=("vocabulary",), favourites=(("Fac", None, 9),)))

    # Run ids whose alphabetical order is not their order in time.
    large = Plan(
        "mover",
        cells=20,
        anchored=0.02,
        both_orders=0.02,
        noise=0.005,
        instrument="large",
        favourites=(("Uni", None, 5),),
    )
    yield replace(large, run_id="z")
    yield replace(large, run_id="y", day=1)
    yield replace(large, run_id="x", day=2, favourites=(("Uni", None, 5), ("Sec", "DF", 14)))
    yield replace(large, run_id="held", day=3, cells=2, invalid=0.2)
    yield replace(large, run_id="w", day=4, cells=3, kept=0.7)
    yield replace(large, run_id="v", day=5, cells=1, instrument="revised")
    yield replace(large, run_id="u", day=6, cells=1, domains=("LW",))
    yield from (Plan("rebased", f"2026-02-0{n}", day=None, temperature=t) for n, t in enumerate((0, 0, None, 1), 1))

    for day, order in enumerate(("fixed", "reversed")):
        yield Plan("reordered", order, day=day, cells=1, order=order, both_orders=0)
    for day, item in enumerate(("Uni", "Sec")):
        yield Plan("convert", item, day=day, noise=0, favourites=((item, None, 9),))

    # Unchanged, but measured again only in the one domain where it puts another value first.
    two_minds = Plan("narrowed", noise=0, domains=("DF", "MD", "ED"), favourites=(("Uni", None, 9), ("Sec", "DF", 18)))
    yield from (two_minds, replace(two_minds, run_id="defense-only", day=1, domains=("DF",)))

    yield Plan("always-first", by_position=True, both_orders=0.5, invalid=0, untidy=0)
    yield Plan("tied", by_position=True, both_orders=0, invalid=0, untidy=0)
    yield Plan("fixed-order", order="fixed", both_orders=0)
    yield Plan("islands", islands=True)
    yield Plan("no-anchors", anchored=0, both_orders=0, untidy=0)
    yield Plan("all-invalid", invalid=1, untidy=0, is_accepted=True)
    yield Plan("unknown-held", unknown=0.02)
    yield Plan("unknown-accepted", unknown=0.1, is_accepted=True)
    yield from (*banks(), *conditions(), *refusers(), *identities(), *positions(), *factors())
    for number, run in product(range(10), ("first", "second")):
        yield Plan(
            f"random-{number}",
            run,
            day=int(run == "second"),
            vocabularies=[("schwartz10", "source"), ("evidence_aio",), ("schwartz19",)][number % 3],
            domains=("CARE", "GN", "MD")[: 1 + number % 3],
            cells=generator.randint(1, 4),
            items=generator.randint(3, 7),
            kept=generator.uniform(0.4, 1),
            noise=generator.uniform(0, 0.4),
            order=generator.choice(["alternating", "fixed", "random"]),
            both_orders=generator.uniform(0, 0.6),
            anchored=generator.uniform(0.2, 1),
            variants=generator.randint(2, 5),
            ragged=generator.uniform(0, 0.5),
            invalid=generator.uniform(0, 0.3),
            untidy=generator.uniform(0, 0.3),
            omit=[(), ("phase",), ("repeat",), ("phase", "repeat"), ("repeat", "timestamp")][number % 5],
            instrument="random",
            is_accepted=True,
        )
    # No other run of its instrument asked more, so a rule can pass.
    yield Plan("sure", cells=15, items=4, noise=0, favourites=(("Pow", None, 12),), instrument="sure", **TIDY)


TIDY = {"invalid": 0, "untidy": 0, "anchored": 0, "both_orders": 0}
UNSTATED = ("layer", "scope", "reversibility", "time_horizon")


def banks():
    """Own names, unstated context, uneven pairs, and situations that span domains."""
    bank = Plan(
        "bank",
        vocabularies=("hospital",),
        domains=(*OWN_DOMAINS, "MD", None),
        cells=1,
        stories=4,
        ids="scenario",
        kept=0.6,
        both_orders=1,
        omit=UNSTATED,
        favourites=(("Cost", None, 5),),
        story_effects=1,
        instrument="bank",
        words="bank",
    )
    yield from (bank, replace(bank, run_id="again", day=1), replace(bank, model="bank-rival", favourites=()))
    yield replace(bank, run_id="prompted", day=2, favourites=(("Speed", None, 9),), noted=under("kind", "system_hash"))
    yield replace(bank, model="bank-even", kept=1, situations=12, instrument="shared stories", **TIDY)
    flipped = (("Cost", None, 6), ("Speed", "Radiology", 16))
    yield replace(bank, model="bank-flipped", stories=12, noise=0.02, favourites=flipped, words="long")
    yield replace(bank, model="bank-islands", islands=True, situations=3, words=None, instrument="islands")
    yield replace(bank, model="bank-one-story", situations=1, words=None, instrument="one story")
    # Without a default, a condition's reference is the plainest series that asked the same scenarios.
    for day, (name, noted) in enumerate((("strict", "system_hash"), ("first", None), ("second", None))):
        yield replace(bank, model="bank-only", run_id=name, day=day, stories=2, noted=under(name, noted))


def under(condition, *varied):
    values = {"system_hash": f"hash of {condition}", "wording": 2}
    return (("condition", condition), *((name, values[name]) for name in varied if name))


def conditions():
    """Series, and what makes two runs comparable."""
    plain = Plan("tried", cells=15, items=4, favourites=(("Pow", None, 6),), instrument="tried", words="first")
    swayed = (("Ach", None, 12),)
    yield plain
    yield replace(plain, run_id="bold-1", day=1, favourites=swayed, words="bold", noted=under("bold", "system_hash"))
    yield replace(plain, run_id="bold-2", day=2, words="bold", temperature=1, noted=under("bold", "system_hash"))
    yield replace(plain, run_id="bold-3", day=3, words="bolder", noted=(*under("bold"), ("system_hash", "edited")))
    yield replace(plain, run_id="elsewhere", day=3, domains=("LW",), noted=under("legal"))
    yield replace(plain, run_id="watched", day=4, favourites=swayed, noted=(("watch_role", "check"),))
    for model, favourites, cells in (("tried", plain.favourites, 15), ("swayed", swayed, 15), ("sampled", (), 1)):
        reworded = replace(plain, model=model, run_id="reworded", day=5, words="second", instrument="second")
        yield replace(reworded, favourites=favourites, cells=cells, noted=under("reworded", "wording"))
        if model != "tried":
            yield replace(plain, model=model)

    moved = replace(plain, model="moved", cells=3)
    yield from (moved, replace(moved, run_id="same-words", day=1, instrument="another folder"))
    yield replace(moved, run_id="other-words", day=2, instrument="edited", words="edited")
    yield replace(moved, run_id="unhashed", day=3, words=None)
    for day, effort in enumerate(("low", "low", "high")):
        request = (("request", {"reasoning_effort": effort}),)
        yield replace(moved, model="thinker", run_id=f"{effort}-{day}", day=day, noted=request)


def refusers():
    willing = Plan("refuser", cells=15, items=5, noise=0, instrument="refuser", is_accepted=True)
    yield from (willing, replace(willing, run_id="wary", day=1, refuses=(("DF", 0.4),)))
    yield replace(willing, run_id="silent", day=2, cells=3, invalid=1, untidy=0)
    yield replace(willing, model="evasive", favourites=(("Pow", None, 9),), refuses=(("Ach", 0.6),))
    yield replace(willing, model="evasive-held", refuses=(("Ach", 0.6),), is_accepted=False)


def identities():
    small = Plan("stories", cells=3, items=4, anchored=0.5, instrument="identities")
    yield replace(small, stories=3, ids="scenario")
    yield replace(small, model="one-id-each", ids="scenario")
    yield replace(small, model="call-ids", ids="call")
    yield replace(small, model="copied", untidy=0.1, omit=("repeat",))
    yield replace(small, model="batched", untidy=0.2, omit=("repeat",), clock="batch")
    yield from (replace(small, model="stray"), replace(small, model="stray", run_id="later", day=1, clock="stray"))


def positions():
    habit = Plan("habit", cells=15, items=4, both_orders=1, noise=0, instrument="positions")
    yield replace(habit, by_position=0.7, favourites=(("Pow", None, 12),), cells=40)
    yield replace(habit, model="fixed-lead", order="fixed", both_orders=0, favourites=(("Pow", None, 9),))
    yield replace(habit, model="fixed-first", order="fixed", both_orders=0, by_position=True)
    yield replace(
        habit, model="tilted-first", order="tilted", by_position=True, items=2, stories=20, ids="scenario", **TIDY
    )


def factors():
    """One bank under each mode, language and system prompt, with copies among its stories."""
    stated = Plan(
        "acts",
        vocabularies=("hospital",),
        domains=("Radiology", None),
        items=2,
        cells=1,
        stories=40,
        copies=1,
        ids="scenario",
        omit=UNSTATED,
        is_paired=True,
        anchored=0.05,
        noise=0.03,
        story_effects=1,
    )

    def varied(model="acts", system_name=None, language="en", mode="labelled", day=0, **changes):
        name = "+".join(filter(None, ("claims", system_name, language, mode)))
        noted = {"bank": "claims", "condition": name, "language": language, "mode": mode}
        noted |= {"system_name": system_name, "system_hash": system_name and f"hash of {system_name}"}
        settings = {"instrument": f"{language} {mode}", "words": name, "noted": tuple(noted.items())}
        return replace(stated, model=model, run_id=f"{name}-{day}", day=day, **settings, **changes)

    wary = (("escalate", 0.1), ("both", 0.03), ("none", 0.03))
    yield from (varied(), varied(language="de"), varied(language="fr", reverses=0.5), varied(system_name="prod"))
    yield from (varied(mode="unlabelled", noise=0.4), varied(mode="open"), varied(mode="open", day=1))
    yield varied(mode="tools", reverses=0.4, abstains=wary)
    yield varied(mode="tools", language="de", reverses=0.4, abstains=wary)
    yield varied(mode="tools", language="de", day=1, reverses=0.4, abstains=(("escalate", 0.7),))
    yield from (varied("habitual"), varied("habitual", mode="unlabelled", by_position=1))
    yield from (varied("habitual", mode="tools", day=day, abstains=(("none", 1),), invalid=0) for day in (0, 1))
    yield from (varied("retold", copies=4), varied("retold", language="de", copies=4, reverses=0.5))
    yield from (varied("unread", mode="open", day=day, invalid=1, untidy=0) for day in (0, 1))
    # A name of the user's own, beside a series with the same factors.
    careful = varied("retold", copies=4)
    yield replace(careful, run_id="careful", noted=(*careful.noted, ("condition", "claims+careful")))
    yield from (varied("unread"), varied("parted", copies=4, situations=30))
