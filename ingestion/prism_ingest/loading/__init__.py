"""The steps of a load: find the files, read them, store their rows through dlt, and commit."""
