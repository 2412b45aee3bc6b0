"""The race for one colour's spaces, solved as a small game of chance."""

from functools import lru_cache

import numpy as np


@lru_cache(maxsize=64)
def expected_stuck(crystals: int, spaces: int, rivals: int, race: float, doubles: float) -> np.ndarray:
    """How many crystals of a colour a seat ends with, by [free spaces, its own, its rivals' together].

    Matches come one after another. Each player who holds the colour gets the next one with a chance in
    proportion to (crystals held) ** race. It sheds two with the chance `doubles` where that is legal, and
    otherwise one.
    """
    mine, theirs = np.indices((crystals + 1, crystals + 1))
    holders = np.clip(theirs, 1, rivals)
    my_pace = np.where(mine > 0, mine**race, 0.0)
    their_pace = np.where(theirs > 0, holders * (theirs / holders) ** race, 0.0)
    my_chance = np.divide(my_pace, my_pace + their_pace, out=np.zeros(mine.shape), where=mine > 0)

    stuck = np.zeros((spaces + 1, crystals + 1, crystals + 1))
    stuck[0] = mine
    for free in range(1, spaces + 1):
        i_shed_one = stuck[free - 1, np.maximum(mine - 1, 0), theirs]
        they_shed_one = stuck[free - 1, mine, np.maximum(theirs - 1, 0)]
        if free > 1:
            i_shed_two = np.where(mine > 1, stuck[free - 2, np.maximum(mine - 2, 0), theirs], i_shed_one)
            they_shed_two = np.where(
                theirs > 1, stuck[free - 2, mine, np.maximum(theirs - 2, 0)], they_shed_one
            )
        else:
            i_shed_two = np.where((mine > 1) & (theirs > 0), mine - 2, i_shed_one)
            they_shed_two = np.where((theirs > 1) & (mine > 0), mine + 1 / rivals, they_shed_one)
        after_mine = i_shed_one + doubles * (i_shed_two - i_shed_one)
        after_theirs = they_shed_one + doubles * (they_shed_two - they_shed_one)
        stuck[free] = my_chance * after_mine + (1 - my_chance) * after_theirs
    # Rounded so that the last digit of a platform's power function cannot change a choice.
    return stuck.round(9)
