"""Has a Ray cluster parse files and build runs, with the code and SQL of one machine. Only session.py imports Ray."""
