"""Turns a statement's text into HTML that explains the items in it. All of the text is escaped."""

import re

from markupsafe import Markup, escape

from prism_bench.report.findings import Statement

_TERM = Markup('<span class="term" tabindex="0" data-tip="{}">{}</span>')
_TERMS_IN_SENTENCES = (
    "Baseline",
    "Beyond chance",
    "Judge",
    "Noise",
    "Points",
    "Rewording",
    "Situations",
    "Strength",
)


def explained(statement: Statement, glossary: dict[str, str], strong: str | None = None) -> Markup:
    """Explain each item and measure that the statement names, and set the item `strong` in bold."""
    meanings = {term.lower(): glossary[term] for term in _TERMS_IN_SENTENCES}
    meanings |= {item["name"]: item["definition"] for item in statement.items}

    def marked(name: str) -> Markup:
        text = Markup("<strong>{}</strong>").format(name) if name == strong else escape(name)
        return _TERM.format(meanings[name], text) if meanings[name] else text

    names = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    pieces = re.split(rf"(?<![\w@-])({names})(?![\w@-])", statement.text)
    return Markup().join(marked(piece) if place % 2 else with_code(piece) for place, piece in enumerate(pieces))


def with_code(text: str) -> Markup:
    """Set what stands between backticks as code."""
    pieces = re.split(r"`((?:prism |--)[^`]*)`", text)
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if place % 2 else escape(piece) for place, piece in enumerate(pieces)
    )
