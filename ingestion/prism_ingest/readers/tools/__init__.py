"""Reads the logs of other evaluation tools. Each logged call becomes an ordinary JSON record."""
