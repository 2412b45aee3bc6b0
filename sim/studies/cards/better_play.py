"""Leaves undecided the verdicts that better play could overturn, where the best play is not settled."""

import math

from sim.analysis.estimates import Estimate
from sim.studies.cards.figures import HARDLY_TAKEN, Figures
from sim.studies.cards.verdicts import Judge, Judgement, excess
from sim.studies.league.findings import League

# A league of fewer games has not tried the decks that need all of their cards. Assumed.
GAMES_FOR_OTHER_DECKS = 800_000
# In margins: about twice the standard deviation of a card's worth between leagues of the deck-builder.
BETWEEN_DECKS = 6


def has_tried_other_decks(league: League | None) -> bool:
    return league is not None and league.games >= GAMES_FOR_OTHER_DECKS


def owes_it_to_a_text(place: int, judge: Judge) -> bool:
    """Whether it is chosen, and has a text that another way of playing might overcome or make more of."""
    subject = judge.subjects[place]
    is_by_text = subject.has_a_text_to_play and not judge.profiles[place].is_a_bargain
    return subject.method == "choice" and not subject.is_an_action and is_by_text


def room_for_other_decks(league: League | None, judge: Judge) -> float:
    """How far better play may move a figure by building another deck. It is 0 where there is no such doubt.

    A league's own checks cannot show it, since its players may agree on one deck and miss the next.
    """
    has_texts = any(own.method == "choice" and own.has_a_text_to_play for own in judge.subjects)
    if not (league and has_texts and len(league.of_kind("plan")) > 1) or league.is_settled:
        return 0.0
    return max(league.room, BETWEEN_DECKS * judge.margin)


def widened(figure: Estimate | None, room: float, span: float) -> Estimate | None:
    if figure is None:
        return None
    value = figure.value
    below, above = (math.hypot(end - value, room) for end in (figure.low, figure.high))
    return Estimate(value, max(value - below, -span), min(value + above, span))


def until_settled(found: Judgement, own: Figures, league: League, reach: float) -> Judgement:
    """For a card that owes its worth to a text. `reach` is the margin, with what better play may gain."""
    if found.verdict == "strong":
        # Whatever better play gains, it may gain by doing without this card.
        is_beyond_reach = own.barred_loss is not None and (
            excess(own.barred_loss, found.typical_loss).low > reach
        )
        is_sure = is_beyond_reach and has_tried_other_decks(league)
        return found if is_sure else found.left_open("unsettled", "strong")
    if found.verdict == "fine" and found.reason == "big":
        return found.left_open("unsettled", "strong")
    if found.verdict == "fine" and not (own.taken and own.taken.low >= HARDLY_TAKEN):
        return found.left_open("unused")
    return found
