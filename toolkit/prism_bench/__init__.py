"""PRISM Warehouse: measure what a language model puts first."""
