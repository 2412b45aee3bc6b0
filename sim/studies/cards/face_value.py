"""What the card list alone says of a card: how much it gives for its price, and whether it is plain.

An experiment cannot tell the card that a game is built around from one that breaks it, since either decides
who wins. Nor can it tell a useless card from one that its player does not know how to use.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from sim.studies.cards.subjects import Subject

# As multiples of what the usual card gives for its price. Both are assumed.
IN_LINE, BARGAIN = 1.5, 2.0


def values_for_price(subjects: Sequence[Subject]) -> list[float | None]:
    """Each one's numbers for its cost, where the usual other card has 1. None where that cannot be told.

    Benefits are added up at their usual rates. Where no card has a cost, all cost the same.
    """
    columns = sorted({column for subject in subjects for column in subject.numbers})
    rates = np.zeros((len(subjects), len(columns)))
    for own, subject in zip(rates, subjects, strict=True):
        if (cost := 1 if subject.cost is None else subject.cost) > 0:
            benefits = subject.benefits
            own[:] = [max(benefits.get(column, 0), 0) / cost for column in columns]
    values = (rates / [_usual(column) or 1 for column in rates.T]).sum(axis=1)
    usuals = (_usual(np.delete(values, place)) for place in range(len(values)))
    return [float(own / usual) if own and usual else None for own, usual in zip(values, usuals, strict=True)]


def _usual(amounts: np.ndarray) -> float | None:
    """Equal amounts count once, so that a card does not set the standard by coming in many colours."""
    distinct = np.unique(amounts[amounts > 0].round(9))
    return float(np.median(distinct)) if len(distinct) else None


def is_explained_by(subject: Subject, others: Iterable[Subject], is_size_telling: bool = False) -> bool:
    """Whether it does nothing but what some of the others do; with `is_size_telling`, and no more of it."""
    if subject.is_singled_out:
        return False
    marks, numbers = set(subject.marks), dict(subject.numbers)
    for other in others:
        marks -= other.marks
        for column, size in other.numbers.items():
            if column in numbers and not (is_size_telling and abs(size) < abs(numbers[column])):
                del numbers[column]
        if not (marks or numbers):
            return True
    return False
