"""What every other part stands on: the warehouse file, errors, and when two spellings are one name."""
