"""Runs dbt and the quality gate, and knows which models have nothing to do."""
