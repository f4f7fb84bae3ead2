"""What the system prompt, the language, the mode and other conditions changed."""

from collections.abc import Iterator
from dataclasses import dataclass

from prism_bench.marts import Row
from prism_bench.plurals import count
from prism_bench.report.content import Content
from prism_bench.report.findings.statement import Statement, link
from prism_bench.report.rows import grouped, matching
from prism_bench.report.words import distinctive, percent

_HEADINGS = {"system_name": "System prompt", "language": "Language", "wording": "Rewording", "bank": "Scenarios"}
_MODE_HEADINGS = {"tools": "Using tools", "unlabelled": "Options unnamed", "open": "Answering freely"}
_OTHER = "Other conditions"
# What joins a part of a setting to a sentence, by its first word. Any other part is a language.
_JOINS = {"no": "with ", "options": "with ", "reworded": "when ", "condition": "under "} | dict.fromkeys(
    ("with", "using", "answering", "on"), ""
)
_MOST_TOLD = 2


@dataclass(frozen=True)
class _Comparison:
    """Two runs that differ in one way. `real` has the effects beyond chance, largest first."""

    run: Row
    first: Row
    real: list[Row]
    agreement: list[Row]
    is_uncorrected: bool

    @property
    def differing(self) -> Row | None:
        return max(matching(self.agreement, verdict="differs"), key=lambda row: row["excess"], default=None)

    @property
    def agrees(self) -> bool:
        return not self.real and {(row["verdict"], row["largest_shift"]) for row in self.agreement} == {
            ("agrees", None)
        }

    @property
    def change(self) -> tuple[object, ...]:
        """Comparisons with the same change say the same thing."""
        return self.first["value"], *((row["item"], row["difference"] > 0) for row in self.real[:1])

    @property
    def here(self) -> str:
        return _phrase(distinctive(self.run["setting"], [self.first["reference_setting"]]))

    @property
    def there(self) -> str:
        return _phrase(distinctive(self.first["reference_setting"], [self.run["setting"]]))

    @property
    def shared(self) -> str:
        """What the two runs have in common, as far as the model's other runs differ in it."""
        other = self.first["reference_setting"].split(", ")
        parts = [part for part in self.run["detail"].split(", ") if part in other]
        return f" ({', '.join(parts)})" if parts else ""


def factor_topics(content: Content, runs: list[Row]) -> dict[str, list[Statement]]:
    """Return the statements under a heading for each thing that was varied."""
    topics: dict[str, list[_Comparison]] = {}
    for run in runs:
        for comparison in _comparisons(content, run):
            topics.setdefault(_heading(comparison.first), []).append(comparison)
    order = [*_HEADINGS.values(), *_MODE_HEADINGS.values(), _OTHER]
    return {heading: list(_statements(content, topics[heading])) for heading in order if heading in topics}


def _comparisons(content: Content, run: Row) -> Iterator[_Comparison]:
    effects, agreement = content.of_run("effects", run, domain=content.domain), content.of_run("agreement", run)
    for (reference,), rows in grouped(effects + agreement, "reference_run_id").items():
        decisive = matching(effects, reference_run_id=reference, is_decisive=True)
        real = [row for row in decisive if content.is_finding(run, row["vocabulary"])]
        yield _Comparison(
            run,
            rows[0],
            sorted(real, key=lambda row: -abs(row["difference"])),
            matching(agreement, reference_run_id=reference),
            any(row["judge_check"] in ("unchecked", "uncorrected") for row in rows),
        )


def _heading(row: Row) -> str:
    heading = _MODE_HEADINGS.get(row["value"]) if row["factor"] == "mode" else _HEADINGS.get(row["factor"])
    return heading or _OTHER


def _phrase(part: str) -> str:
    return _JOINS.get(part.split(" ")[0], "in ") + part if part else "otherwise"


def _statements(content: Content, comparisons: list[_Comparison]) -> Iterator[Statement]:
    """Tell the largest real changes, each once, and then what the other comparisons showed."""
    changed = [each for each in comparisons if each.real or each.differing]
    changed.sort(key=lambda each: -abs(each.real[0]["difference"]) if each.real else 0)
    largest = {each.change: each for each in reversed(changed)}
    told = [each for each in changed if largest[each.change] is each][:_MOST_TOLD]
    yield from (_change(content, each) for each in told)
    if rest := [each for each in changed if each not in told]:
        yield Statement(f"It also mattered in {count(len(rest), 'other comparison')}.", _link(content, rest[0]))
    if agreeing := [each for each in comparisons if each.agrees]:
        text = f"It made the same choices {_which(agreeing, comparisons)}, apart from noise."
        yield Statement(text, _link(content, agreeing[0]))
    if unsettled := [each for each in comparisons if each not in changed and not each.agrees]:
        steps = [row["next_step"] for each in unsettled for row in each.agreement if row["next_step"]]
        text = f"No change was found {_which(unsettled, comparisons)}, but one cannot be ruled out."
        yield Statement(" ".join([text, *steps[:1]]), _link(content, unsettled[0]))


def _change(content: Content, comparison: _Comparison) -> Statement:
    sentences, items = [], []
    for row in comparison.real[:1]:
        items = [content.item(row)]
        sentences.append(
            f"It chose {items[0]['name']} {percent(row['win_rate_a'], 0)} of the time {comparison.here}, "
            f"{'up' if row['difference'] > 0 else 'down'} from {percent(row['win_rate_b'], 0)} "
            f"{comparison.there}{comparison.shared}."
        )
    if differing := comparison.differing:
        where = "" if items else f" {comparison.here}{comparison.shared}"
        sentences.append(
            f"Its choice changed {percent(differing['changed_rate'], 0)} of the time{where}, and noise alone gives "
            f"{percent(differing['noise_rate'], 0)}."
        )
    if comparison.is_uncorrected:
        sentences.append("This rests on a judge whose errors are not corrected here.")
    return Statement(" ".join(sentences), _link(content, comparison), items)


def _which(some: list[_Comparison], everything: list[_Comparison]) -> str:
    if len(some) == 1:
        return some[0].here + some[0].shared
    return f"in {'all ' if len(some) == len(everything) else ''}{len(some)} comparisons"


def _link(content: Content, comparison: _Comparison) -> str:
    row = next(iter(comparison.real), comparison.first)
    return link("conditions", comparison.run, row["vocabulary"], content.domain)
