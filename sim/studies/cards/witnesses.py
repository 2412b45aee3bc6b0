"""Pools the trials of a league's best players, with intervals that cover the luck of their trainings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.analysis.estimates import UNLIMITED, Estimate
from sim.analysis.ratios import FEWEST_CASES
from sim.analysis.trainings import across_players
from sim.engine.variant import Variant
from sim.studies.cards.subjects import Subject
from sim.studies.cards.tallies import Tally
from sim.studies.cards.verdicts import Figures, Judgement

# Players differ about a card if that makes an interval so many times as wide as the deals alone do.
DISPUTED = 1.5


@dataclass(frozen=True)
class Witness:
    # With this player in every seat.
    variant: Variant
    # A training that is not level at the top adds nothing to the figures, and only widens their intervals.
    is_level: bool
    is_training: bool


def pooled(tallies: Sequence[Tally], witnesses: Sequence[Witness]) -> Tally:
    """Its example games are those of the first, who is to replay them."""
    first = tallies[0]
    tally = Tally(first.subjects)
    for own, witness in zip(tallies, witnesses, strict=True):
        if witness.is_level:
            tally.take_in(replace(own, best={}, worst={}))
    return replace(tally, best=first.best, worst=first.worst)


def across_witnesses(
    figures: Sequence[Figures],
    subjects: Sequence[Subject],
    tallies: Sequence[Tally],
    witnesses: Sequence[Witness],
    span: float,
) -> list[Figures]:
    def widened(own: Estimate | None, name: str, place: int, limits: tuple[float, float]) -> Estimate | None:
        values: dict[bool, list[float]] = {True: [], False: []}
        for tally, witness in zip(tallies, witnesses, strict=True):
            # From fewer cases, the interval for the deals is the wider one anyway.
            if tally[name].denominators[place] >= FEWEST_CASES:
                values[witness.is_training].append(tally[name].value(place) or 0.0)
        return own and across_players(own, values[True], values[False], limits)

    def of_subject(place: int, own: Figures) -> Figures:
        is_swing, signed, share = subjects[place].method == "turn-up", (-span, span), (0.0, 1.0)
        return replace(
            own,
            worth=widened(
                own.worth, "swing" if is_swing else "worth", place, UNLIMITED if is_swing else signed
            ),
            barred_loss=widened(own.barred_loss, "barred loss", place, signed),
            swap_gain=widened(own.swap_gain, "swap gain", place, signed),
            taken=widened(own.taken, "taken", place, share),
            unanswered=widened(own.unanswered, "unanswered", place, share),
        )

    if len(witnesses) == 1:
        return list(figures)
    return [of_subject(place, own) for place, own in enumerate(figures)]


def is_disputed(found: Judgement, figures: Figures, by_deals: Figures) -> bool:
    """Whether it is undecided for no other reason, and the players differ by more than their luck."""
    pairs = [(getattr(figures, name), getattr(by_deals, name)) for name in ("worth", "barred_loss", "taken")]
    is_wide = any(wide and wide.half_width > DISPUTED * narrow.half_width for wide, narrow in pairs)
    return is_wide and (found.verdict, found.reason) == ("undecided", "")
