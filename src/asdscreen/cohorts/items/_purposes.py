"""The deliberate differences between the ways that `study`, `score` and `predict` read answers.

In all else they give a file the same points.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Purpose:
    """Why answers are being read, and so what may be taken for granted.

    Attributes
    ----------
    needs_instrument
        There is no result without a published key. So items are sought by a form's names and size,
        as they are for any purpose once the form is known, and not only by their shared scale.
    binary_is_points
        When 0s and 1s are points, on items with more than two answers. A whole cohort does not keep
        to the first two, but one person may: so, where no total decides, "always", apart from stray
        values; "if many", and there is no stray; or "never".
    takes_trained_coding
        Where nothing else decides, columns with the training file's names have its coding.
    forgives_unknown_words
        Each row is someone's result, so up to half of the words may be unknown, and not a tenth.
    """

    needs_instrument: bool
    binary_is_points: Literal["always", "if many", "never"]
    takes_trained_coding: bool
    forgives_unknown_words: bool


# fmt: off
#                 needs       binary is   takes trained  forgives
#                 instrument  points      coding         unknown words
STUDY   = Purpose(False,      "always",   False,         False)
SCORE   = Purpose(True,       "never",    False,         True)
PREDICT = Purpose(False,      "if many",  True,          True)
# fmt: on
