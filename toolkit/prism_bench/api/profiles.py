"""The paper's names for the two lists of values."""

from prism_core.errors import InputError

PROFILES = {"10v": "schwartz10", "19v": "schwartz19"}


def other_value_lists(profile: str | None) -> dict[str, str]:
    """Return the value vocabularies that a profile rules out, each with its own profile's name."""
    if profile is None:
        return {}
    if (name := str(profile).strip().lower()) not in PROFILES:
        raise InputError(f"There is no profile {profile!r}. Give {' or '.join(PROFILES)}, or leave it out.")
    return {vocabulary: other for other, vocabulary in PROFILES.items() if other != name}
