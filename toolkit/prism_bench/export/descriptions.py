"""Reads what the dbt project says of each mart and column, so that an export says the same."""

import re
from dataclasses import dataclass
from functools import cache

import yaml

from prism_core.project import project_dir

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_BLOCK = re.compile(r"{%\s*docs\s+(\w+)\s*%}(.*?){%\s*enddocs\s*%}", re.DOTALL)
_REFERENCE = re.compile(r"""{{\s*doc\(['"](\w+)['"]\)\s*}}""")


@dataclass(frozen=True)
class Description:
    table: str
    columns: dict[str, str]


@cache
def mart_descriptions() -> dict[str, Description]:
    """Return the project's marts by name. Anything else in the `marts` schema is a user's own, and is not exported."""
    models = project_dir() / "models"
    blocks = dict(block for page in models.rglob("*.md") for block in _BLOCK.findall(page.read_text(encoding="utf-8")))

    def text(entry: dict[str, str]) -> str:
        return " ".join(_REFERENCE.sub(lambda found: blocks[found[1]], entry.get("description", "")).split())

    marts = {
        model["name"]: Description(text(model), {column["name"]: text(column) for column in model["columns"]})
        for path in (models / "marts").rglob("*.yml")
        for model in yaml.load(path.read_text(encoding="utf-8"), _LOADER).get("models", [])
    }
    return dict(sorted(marts.items()))
