"""Writes a warehouse out as a dataset that can be published, or as the paper's result files."""
