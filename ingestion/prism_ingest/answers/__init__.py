"""Reads what a model chose: first the structure of its reply, then the rules for its words."""

from prism_ingest.answers.structure import Ending, Turn, content_text, ending, is_cut_before_choice, read_turn

__all__ = ["Ending", "Turn", "content_text", "ending", "is_cut_before_choice", "read_turn"]
