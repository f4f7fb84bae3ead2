"""The runs of the generated studies: one for each hard case, and some with every setting drawn at random."""

from dataclasses import dataclass, replace
from itertools import product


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
    by_position: bool = False
    order: str = "alternating"  # or fixed, reversed or random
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
