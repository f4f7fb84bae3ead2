"""The options that `vet` and `draft` share."""

from pathlib import Path
from typing import Annotated

import typer

from prism_bench.bank_file import BankFile as BankFile
from prism_bench.cli.options import options_group, parse_mapping, parse_values
from prism_bench.collector import Settings
from prism_bench.collector.records import file_stem
from prism_bench.instrument.conditions import named_after

Replies = Annotated[
    Path | None, typer.Option("--out", help="The file that keeps the model's replies. The default is under `drafts/`.")
]


def _bank_file(
    bank: Annotated[Path, typer.Argument(metavar="BANK", help="The file of scenarios.")],
    mapping: Annotated[
        list[str] | None, typer.Option("--map", metavar="FIELD=COLUMN", help="Read a field from another column.")
    ] = None,
    values: Annotated[
        list[str] | None, typer.Option("--set", metavar="FIELD=VALUE", help="Give every row this value.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a bank that is not Unicode, such as cp1251.")
    ] = None,
) -> BankFile:
    return BankFile(bank, parse_mapping(mapping), parse_values(values), encoding)


with_bank = options_group("source", _bank_file)


def replies_path(command: str, bank: Path, settings: Settings) -> Path:
    """These replies are no measurements, so they stay out of `responses/`, which `prism run` may be given whole."""
    return Path("drafts") / f"{command}-{file_stem(named_after(bank))}-{file_stem(settings.label)}.jsonl"
