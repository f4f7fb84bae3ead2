"""Reads what a judge model or a person made of answers: a judge's file, or a review sheet that was filled in."""

from prism_ingest.readings.detect import open_readings
from prism_ingest.readings.table import READING_SCHEMA, Readings

__all__ = ["READING_SCHEMA", "Readings", "open_readings"]
