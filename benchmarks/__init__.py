"""Measurements of speed, memory and statistical calibration. `python -m benchmarks --help` starts here."""
