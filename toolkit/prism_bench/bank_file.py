"""A bank's file, with the options that say how to read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prism_bench.instrument.bank import Bank


@dataclass(frozen=True)
class BankFile:
    path: Path
    mapping: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None

    def read(self) -> "Bank":
        from prism_bench.instrument.bank import Bank  # the readers are slow to import

        return Bank(self.path, self.mapping, self.values, self.encoding)
