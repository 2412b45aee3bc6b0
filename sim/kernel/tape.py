"""What a player in training keeps of its decisions, for `learning/gradients.py` to read.

A tape is two arrays, of whole numbers and of fractions, whose entries go together. Entry 0 is its length, and
entry 1 its room. A decision is a header, the rows of the seat's view, and each option. For a player who looks
ahead, the outcome of the chosen option follows.
"""

from sim.kernel.hooks import inline
from sim.kernel.vectors import floats_at, integers_at
from sim.model.agent import Me

TAPE_START = 2
# The fraction of the header's first entry is the reward that the seat expected.
GAME, SEAT, CHOSEN, OPTIONS, VIEW_ROWS = range(5)
DECISION_ENTRIES = 5
# An option is three entries, and then its rows. Its *prior* is its score without the policy's part.
KIND_ROW, OPTION_ROWS = range(2)
CHANCE, OUTCOME_VALUE, PRIOR, OPTION_ENTRIES = range(4)
# An outcome is the count of its rows, and then those.
OUTCOME_ENTRIES = 1


def record_view(me: Me, seat: int, options: int) -> int:
    """Returns where the decision begins; 0 if it is not recorded."""
    start = _reserve(me, DECISION_ENTRIES) if me.is_recording else 0
    if start:
        tape = integers_at(me.tape)[start:]
        tape[GAME], tape[SEAT], tape[OPTIONS] = me.game_number & 0x7FFFFFFF, seat, options
        tape[VIEW_ROWS] = me.row_count
        record_rows(me, 0, me.row_count)
    return start


def record_option(me: Me, kind_row: int, first: int) -> int:
    """Its rows are those from `first` on. Returns where it begins."""
    start = _reserve(me, OPTION_ENTRIES)
    if start:
        tape = integers_at(me.tape)[start:]
        tape[KIND_ROW], tape[OPTION_ROWS], tape[PRIOR] = kind_row, me.row_count - first, 0
        record_rows(me, first, me.row_count)
    return start


def record_outcome(me: Me, first: int, end: int) -> None:
    """These rows if there are any, with those of the cards that all outcomes share."""
    start, shared = _reserve(me, OUTCOME_ENTRIES), (me.cards_end - me.cards_start) * int(end > first)
    if start:
        integers_at(me.tape)[start] = shared + end - first
        record_rows(me, me.cards_start, me.cards_start + shared)
        record_rows(me, first, end)


@inline
def _reserve(me: Me, entries: int) -> int:
    """Returns where they begin. With 0 the tape is full, and its room is then 0 too."""
    tape = integers_at(me.tape)
    start = tape[0]
    if start + entries > tape[1]:
        tape[1] = 0
        return 0
    tape[0] = start + entries
    return start


def record_rows(me: Me, first: int, end: int) -> None:
    start = _reserve(me, end - first)
    tape, fractions = integers_at(me.tape)[start:], floats_at(me.tape_fractions)[start:]
    for index in range(end - first if start else 0):
        tape[index], fractions[index] = me.rows[first + index], me.factors[first + index]


def record_choice(me: Me, decision: int, count: int, chosen: int, total: float, expected: float) -> None:
    """A decision that has not fitted whole is taken off the tape."""
    tape, fractions = integers_at(me.tape), floats_at(me.tape_fractions)
    if tape[1] == 0:
        tape[0] = decision
        return
    tape[decision + CHOSEN], fractions[decision] = chosen, expected
    for index in range(count):
        own = fractions[me.option_entries[index] :]
        own[CHANCE], own[PRIOR] = me.odds[index] / total, me.priors[index]
        own[OUTCOME_VALUE] = me.values[index] if me.looks_ahead else 0.0
