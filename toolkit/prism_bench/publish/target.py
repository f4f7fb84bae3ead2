"""Where to publish, and what. An address may hold a password, so no message repeats one."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from prism_core.errors import InputError

DEFAULT_SCHEMA = "marts"

_DUCKDB_ENDINGS = (".duckdb", ".ddb", ".db")
_FILE_ENDINGS = (".parquet", ".csv", ".json", ".jsonl", ".sqlite", ".xlsx")
_CHOICES = "Give a file like shared.duckdb, a folder for Parquet, or an address like postgresql://user@host/database."


class Kind(StrEnum):
    DUCKDB = "DuckDB"
    PARQUET = "Parquet"
    POSTGRESQL = "PostgreSQL"


@dataclass(frozen=True)
class Target:
    to: str = field(repr=False)
    schema: str = DEFAULT_SCHEMA
    with_responses: bool = False
    all_pairs: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"(?!pg_)[a-z_][a-z0-9_]{0,62}", self.schema):
            raise InputError("That cannot be a schema. Use lower-case letters, digits and _, like prism.")
        if self.kind is Kind.POSTGRESQL:
            # libpq would take the rest of such a password for the host or the database, and print it in its errors.
            if re.search(r"[@/?#].*@", self.to.partition("://")[2], re.DOTALL):
                raise InputError(
                    "The PostgreSQL address has @, /, ? or # in its user name or password. Write those as %40, %2F, "
                    "%3F and %23, or better, leave the password out and set PGPASSWORD."
                )
        elif not self.to.strip() or re.search(r"^\s*[\w+]{2,}:|\b(password|host|dbname)\s*=", self.to):
            raise InputError(f"That is not a place that marts can be published to. {_CHOICES}")
        elif self.to.lower().endswith(_FILE_ENDINGS):
            raise InputError(f"{self.to} cannot hold the marts, which are many tables. {_CHOICES}")
        elif self.kind is Kind.PARQUET and self.schema != DEFAULT_SCHEMA:
            raise InputError("A Parquet folder has no schema. Leave that option out.")

    @property
    def kind(self) -> Kind:
        if self.to.startswith(("postgresql://", "postgres://")):
            return Kind.POSTGRESQL
        return Kind.DUCKDB if self.to.lower().endswith(_DUCKDB_ENDINGS) else Kind.PARQUET

    @property
    def path(self) -> Path:
        return Path(self.to).expanduser()
