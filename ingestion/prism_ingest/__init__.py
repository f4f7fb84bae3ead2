"""Reads response files into records, loads them with dlt, and reads the choice in an answer."""
