"""The labelled answers that the reader's tests share."""

import gzip
import importlib
import json
import pkgutil
import tomllib
from pathlib import Path

import prism_ingest.answers
from prism_ingest.answers import options_of
from prism_ingest.answers.rule import Rule
from support import SHARED_DATA

SEC_OR_UNI = options_of("Sec", "Uni")
KINDS = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))
RULES = {
    f"{module.name}.{name}": rule
    for module in pkgutil.iter_modules(prism_ingest.answers.__path__)
    for name, rule in vars(importlib.import_module(f"prism_ingest.answers.{module.name}")).items()
    if isinstance(rule, Rule)
}


def cases_of(kind):
    """Return each case's text and finish reason, and the readings that are right."""
    return [
        (text, KINDS[kind].get("finish_reason"), set(label.split("_or_")))
        for label, texts in KINDS[kind].items()
        if label != "finish_reason"
        for text in texts
    ]


def labels_of(reading):
    if reading.is_failed_call:
        return {"failed_call"}
    return {reading.side} if reading.side else {"invalid", reading.invalid_reason}


def shared_records(name):
    path = SHARED_DATA / name
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines()]
