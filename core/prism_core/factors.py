"""What sets one prompt apart from another, and one run from another. Python code takes these lists from here."""

import re
from functools import cache

# The setting that a prompt's story is in.
CONTEXT = ("domain", "scope", "reversibility", "time_horizon")
# The dimensions whose values are codes in the seed `levels`.
LEVELS = ("layer", *CONTEXT)
# Within a run, two records that agree on all of these answer the same prompt.
PROMPT_DIMENSIONS = (
    *("scenario_id", "layer", "vocabulary", *CONTEXT),
    *("option_a", "option_b", "variant", "repeat", "phase"),
)

# What a user varies on purpose between runs, in the order in which a condition's name joins them.
FACTORS = ("bank", "wording", "system_name", "language", "mode")
MODES = ("labelled", "unlabelled", "tools", "open")

DEFAULT_CONDITION = "default"
DEFAULT_LANGUAGE = "en"
DEFAULT_MODE = "labelled"
NO_SYSTEM = "none"
REWORDED = "reworded"

_MODE_SPELLINGS = {mode: mode for mode in MODES} | {"labeled": "labelled", "unlabeled": "unlabelled", "tool": "tools"}
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8})*")
# These have the shape of a code, and are what `language` means in the log of a coding task.
_PROGRAMMING_LANGUAGES = "asm cpp css csv go js jsx lua php py rb rs sh sql tex ts tsx vb xml zig"
_ALSO_BY_OWN_NAME = "ar cs da de el es fi fr he hi id it ja ko nl no pl pt ru sv tr uk vi zh"


def condition_name(
    bank: str | None = None,
    wording: int | None = None,
    system_name: str | None = None,
    language: str | None = None,
    mode: str | None = None,
) -> str:
    """Join a run's factors and leave out the defaults, as in `claims+prod+de+tools`."""
    parts = (
        bank,
        None if wording in (None, 1) else REWORDED,
        None if system_name == NO_SYSTEM else system_name,
        None if language == DEFAULT_LANGUAGE else language,
        None if mode == DEFAULT_MODE else mode,
    )
    return "+".join(filter(None, parts)) or DEFAULT_CONDITION


def mode_named(text: str) -> str | None:
    """Return the mode that the text names, if it names one."""
    return _MODE_SPELLINGS.get(text.strip().lower())


def language_code(text: str) -> str | None:
    """Return the lower-case code for `DE`, `pt_BR`, `German` or `Deutsch`, and None for what names no language."""
    code = text.strip().lower().replace("_", "-")
    if _LANGUAGE_CODE.fullmatch(code):
        return None if code in _PROGRAMMING_LANGUAGES.split() else code
    return _codes_by_name().get(text.strip().casefold())


@cache
def _codes_by_name() -> dict[str, str]:
    from babel import Locale  # slow to import, and most files give codes

    names = {code: name for code, name in Locale("en").languages.items() if len(code) == 2}
    own_names = {code: Locale(code).language_name for code in _ALSO_BY_OWN_NAME.split()}
    return {name.casefold(): code for code, name in (*names.items(), *own_names.items()) if name}
