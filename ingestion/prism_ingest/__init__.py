"""Reads response files, loads them with dlt, and judges runs with Great Expectations."""
