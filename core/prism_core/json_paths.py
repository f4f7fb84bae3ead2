"""Reaches into JSON that another program wrote."""

from typing import Any


def dig(value: object, *path: str | int) -> Any:
    """Follow keys and indexes through JSON of any shape, giving None where the path ends early."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def without_nulls(value: object) -> object:
    """Parquet and Hugging Face datasets give each nested object the names of all the others, as nulls."""
    if isinstance(value, dict):
        return {name: without_nulls(each) for name, each in value.items() if each is not None}
    return [without_nulls(each) for each in value] if isinstance(value, list) else value
