"""Checks the statistics against simulated models whose truth is known. See docs/calibration.md."""
