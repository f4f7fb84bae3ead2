"""The response record: from a reader's columns to the rows of raw.records and raw.rejections."""
