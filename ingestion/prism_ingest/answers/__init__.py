"""Reads what a model chose: first the structure of its reply, then the rules for its words.

`reading.read_answer` takes an answer through these modules:

    structure, failures     finish reason, content blocks, reasoning, the end of the turn, error messages
    fields                  a choice given as JSON, in a tag or in a box
    plain, options          markup taken out, and each mention of an option marked
    sentences, rules        what each sentence claims
    lead_ins, follow_ups    the words before and after a claim that undo it
    prose, cuts             the claims weighed against each other, and against a cut

`tool_choice.read_tool_choice` reads a reply by its tool calls, which `calls` finds. `batches` reads a whole column.

To add a way of choosing, give `rules` a rule or `words` a word, with an example. The next build reads every stored
answer again.
"""

from prism_ingest.answers.options import Options, Vocabulary
from prism_ingest.answers.reading import Reading, read_answer
from prism_ingest.answers.replies import is_cut_before_choice, is_neither, options_of
from prism_ingest.answers.structure import Ending, Turn, content_text, ending, read_turn
from prism_ingest.answers.tool_choice import option_call, read_tool_choice

__all__ = [
    "Ending",
    "Options",
    "Reading",
    "Turn",
    "Vocabulary",
    "content_text",
    "ending",
    "is_cut_before_choice",
    "is_neither",
    "option_call",
    "options_of",
    "read_answer",
    "read_tool_choice",
    "read_turn",
]
