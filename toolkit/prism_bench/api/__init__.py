"""The Python API. Import its names from `prism_bench`."""
