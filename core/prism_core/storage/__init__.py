"""The stored format: its schema and upgrade, Parquet parts, and holding the file through a command."""
