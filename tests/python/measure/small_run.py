"""The small run that the collector's tests ask for."""

from pathlib import Path

SMALL = ("--layer", "V", "--domain", "LW", "--sample", 0.001, "--concurrency", 2)  # 45 prompts
OUT = Path("responses/m.jsonl")
KEY = "sk-test-0123456789"
