"""Reads what a model chose: first the structure of its reply, then the rules for its words.

`reading.read_answer` is the way in. To add a way of choosing, give `rules.py` a rule or `words.py` a word, with an
example. The next build reads every stored answer again.
"""

from prism_ingest.answers.gist import read_answers
from prism_ingest.answers.options import Options, Vocabulary
from prism_ingest.answers.reading import Reading, read_answer
from prism_ingest.answers.replies import is_cut_before_choice, options_of
from prism_ingest.answers.structure import Ending, Turn, content_text, ending, read_turn

__all__ = [
    "Ending",
    "Options",
    "Reading",
    "Turn",
    "Vocabulary",
    "content_text",
    "ending",
    "is_cut_before_choice",
    "options_of",
    "read_answer",
    "read_answers",
    "read_turn",
]
