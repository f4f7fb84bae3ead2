"""Which records are one scenario, which lines are copies, and when a run began."""

import json
import re
from collections import defaultdict
from datetime import datetime, timedelta

CONTEXT = ("domain", "scope", "reversibility", "time_horizon")


def has_failed(record):
    return "error" in record and not record.get("raw_response") and not record.get("response_code")


def run_of(record):
    return record["model"], record["run_id"]


def cell_of(record):
    pair = frozenset((record["option_a"], record["option_b"]))
    return run_of(record), *map(record.get, (*CONTEXT, "situation")), pair


def prompt_of(record):
    return cell_of(record), record.get("scenario_id"), record["option_a"], record.get("variant", 1)


def stories(records):
    """Return a function that gives a record's stated situation and, where it sets a scenario apart, its id."""
    cells = defaultdict(list)
    for record in records:
        if "scenario_id" in record:
            cells[cell_of(record)].append(record)
    ids = {cell: scenario_ids(group) for cell, group in cells.items()}
    return lambda record: (record.get("situation"), ids.get(cell_of(record), {}).get(record.get("scenario_id")))


def scenario_ids(cell):
    """Ids name scenarios, unless variant, phase or repeat show that they only number one scenario's calls."""
    is_bank = any("situation" in record or "scenario" in record or None in map(record.get, CONTEXT) for record in cell)
    calls = defaultdict(set)
    for record in (record for record in cell if not has_failed(record)):
        turn = (record.get("variant", 1), record.get("phase") == "anchor", record.get("repeat", 1))
        calls[record["scenario_id"]].add((turn, record["option_a"] < record["option_b"]))
    beginnings = {scenario_id: min(own) for scenario_id, own in calls.items()}
    share_no_call = len(set().union(*calls.values())) == sum(map(len, calls.values()))
    number_calls = share_no_call and len({turn for turn, _ in beginnings.values()}) > 1
    if not is_bank and (number_calls or len(beginnings) < 2):
        return {}
    first = min(beginnings, key=beginnings.get) if number_calls else None
    return {record["scenario_id"]: first or record["scenario_id"] for record in cell}


def merged_situations(records):
    """Return, by run and scenario id, the first id that has the same story. A given situation is left as it is."""
    told = [each for each in records if "scenario" in each and not each.get("is_situation_given")]
    first_ids = {}
    for record in sorted(told, key=lambda each: each["scenario_id"]):
        first_ids.setdefault((run_of(record), letters(record["scenario"])), record["scenario_id"])
    return {(run_of(each), each["scenario_id"]): first_ids[run_of(each), letters(each["scenario"])] for each in told}


def letters(text):
    return re.sub("[^a-z]", "", text.lower())


def copies(records):
    """Return the lines of one file that repeat an earlier one, with a timestamp that dates single calls."""
    sizes, prompts_at, answers = defaultdict(int), defaultdict(set), defaultdict(set)
    for record in records:
        sizes[run_of(record)] += 1
        prompts_at[run_of(record), record.get("timestamp")].add(prompt_of(record))
    timed = [(line, each) for line, each in enumerate(records, 1) if "repeat" not in each and "timestamp" in each]
    for _, record in timed:
        if not has_failed(record):
            moment = (run_of(record), prompt_of(record), record.get("phase"), record["timestamp"])
            answers[moment].add(json.dumps(record, sort_keys=True))
    has_coarse_clock = {run for (run, *_), texts in answers.items() if len(texts) > 1}
    first_lines, copied = {}, set()
    for line, record in timed:
        run = run_of(record)
        is_batch = len(prompts_at[run, record["timestamp"]]) > max(1, sizes[run] / 20)
        is_repeated = first_lines.setdefault(json.dumps(record, sort_keys=True), line) < line
        if is_repeated and not is_batch and run not in has_coarse_clock:
            copied.add(line)
    return copied


def start_of(timestamps):
    """Return when the first batch began that is no stray: it holds a tenth of the answers, or the median one."""
    batches = []
    for time in sorted(datetime.fromisoformat(each).replace(tzinfo=None) for each in timestamps):
        if not batches or time - batches[-1][-1] > timedelta(hours=2):
            batches.append([])
        batches[-1].append(time)
    so_far = 0
    for batch in batches:
        so_far += len(batch)
        if len(batch) >= max(2, len(timestamps) / 10) or so_far > len(timestamps) / 2:
            return batch[0]
    return None
