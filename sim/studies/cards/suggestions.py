"""Which cards get a suggested change: to the fair cost where there is one, and otherwise by a search."""

from collections.abc import Sequence
from dataclasses import replace

from sim.studies.cards.fixes import MOST_FIXED, Fix, Fixer
from sim.studies.cards.pairs import Pair
from sim.studies.cards.prices import Prices, fair_costs, is_off_the_line
from sim.studies.cards.rows import flagged


def to_fair_costs(fixer: Fixer, prices: Prices) -> dict[int, Fix]:
    """For the flagged cards, and for those that lie near the limit with a cost that is clearly not fair."""
    fixes = {}
    for place, fair in fair_costs(prices, fixer.judge, fixer.trials).items():
        needs_fixing = is_off_the_line(place, fixer.trials, fixer.judge.margin) and fixer.can_fix(place)
        if needs_fixing and (fix := fixer.to_fair_cost(place, fair)):
            fixes[place] = fix
    return fixes


def find_fixes(
    fixer: Fixer, pairs: Sequence[Pair], prices: Prices, mended: Sequence[int] = ()
) -> dict[int, list[Fix]]:
    """The changes that were tried, for each flagged card that is not mended yet, nor by its fair cost."""
    fixed = {*mended, *to_fair_costs(fixer, prices)}
    # What makes a pair strong is seldom a number of either card, so those cards come last.
    paired, subjects = {name for pair in pairs for name in pair.cards}, fixer.judge.subjects
    # Its stand-ins would hide what a change does to a card.
    places = [
        own
        for own in flagged(fixer.trials, fixer.judge)
        if fixer.can_fix(own) and own not in fixed and not fixer.judge.has_stand_ins(own)
    ]
    places.sort(key=lambda place: not paired.isdisjoint(subjects[place].names))
    fixes = {}
    for place in places[:MOST_FIXED]:
        if not fixer.can_go_on:
            break
        shown = fixer.step.showing(f"Looking for a fix for {subjects[place].name}")
        fixes[place] = replace(fixer, step=shown).fixes_for(place)
    return fixes
