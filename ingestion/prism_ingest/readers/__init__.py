"""One reader for each format. `detect.open_file` picks among them by content."""
