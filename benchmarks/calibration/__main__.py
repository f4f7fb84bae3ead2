"""`python -m benchmarks.calibration` prints the figures in docs/calibration.md, and fails if a target is missed."""

import argparse
import sys
from itertools import chain

from benchmarks.calibration.study import APART, PARTS, calibrate


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calibration", description=__doc__)
    parser.add_argument("--part", action="append", choices=[*PARTS, *APART], help="run only this part; repeatable")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="a few models each: too few to estimate a rate")
    arguments = parser.parse_args()
    by_part = calibrate(arguments.part or [*PARTS, *APART], arguments.quick, arguments.seed)
    findings = list(chain.from_iterable(by_part.values()))
    print("| check | result (95% interval) | target |\n|---|---|---|")
    for finding in findings:
        outcome = {None: "", True: ": met", False: ": **missed**"}[finding.is_met]
        print(f"| {finding.check} | {finding.result} | {finding.target}{outcome} |")
    return int(any(finding.is_met is False for finding in findings))


if __name__ == "__main__":
    sys.exit(main())
