"""Leaves undecided the verdicts that better play could overturn, where the best play is not settled."""

import math

from sim.analysis.estimates import Estimate
from sim.studies.cards.figures import HARDLY_TAKEN, Figures
from sim.studies.cards.verdicts import Judge, Judgement, excess
from sim.studies.league.findings import League

# A league of fewer games has not tried the decks that need all of their cards. Assumed.
GAMES_FOR_OTHER_DECKS = 800_000


def has_tried_other_decks(league: League | None) -> bool:
    return league is not None and league.games >= GAMES_FOR_OTHER_DECKS


def owes_it_to_a_text(place: int, judge: Judge) -> bool:
    """Whether it is chosen, and has a text that another way of playing might overcome or make more of."""
    subject = judge.subjects[place]
    is_by_text = subject.has_a_text_to_play and not judge.profiles[place].is_a_bargain
    return subject.method == "choice" and not subject.is_an_action and is_by_text


def room_for_other_decks(league: League | None) -> float:
    """Where plans matter, better play may be another deck, and may move a figure by as much as it gains."""
    return league.room if league and len(league.of_kind("plan")) > 1 else 0.0


def widened(figure: Estimate | None, room: float, span: float) -> Estimate | None:
    if figure is None:
        return None
    value = figure.value
    below, above = (math.hypot(end - value, room) for end in (figure.low, figure.high))
    return Estimate(value, max(value - below, -span), min(value + above, span))


def until_settled(found: Judgement, own: Figures, league: League, margin: float) -> Judgement:
    """For a card that owes its worth to a text."""
    if found.verdict == "strong":
        # Whatever better play gains, it may gain by doing without this card.
        is_beyond_reach = own.barred_loss is not None and (
            excess(own.barred_loss, found.typical_loss).low > margin + league.room
        )
        is_sure = is_beyond_reach and has_tried_other_decks(league)
        return found if is_sure else found.left_open("unsettled", "strong")
    if found.verdict == "fine" and found.reason == "big":
        return found.left_open("unsettled", "strong")
    if found.verdict == "fine" and not (own.taken and own.taken.low >= HARDLY_TAKEN):
        return found.left_open("unused")
    return found
