"""Makes users' text safe to show."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """Spell out the characters that a terminal would obey, or that would reorder a line."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))
