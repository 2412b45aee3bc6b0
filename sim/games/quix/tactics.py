"""The choices that the rules leave. Each seat makes one in secret, before the round's cards are drawn."""

from enum import IntEnum

from sim.games.quix.challenges import Challenge, Mechanic


class Tactic(IntEnum):
    # The active player's only action in a round that leaves no choice.
    START_TIMER = 0
    # The active player in a sequence.
    SKIP_EARLY = 1
    SKIP_EVENLY = 2
    SKIP_LATE = 3
    # The others in a sequence.
    STEAL_AT_ONCE = 4
    SAVE_BRAIN = 5
    # A race for several cards.
    EASIEST_FIRST = 6
    HARDEST_FIRST = 7
    ANY_ORDER = 8
    STAY_ON_CARD = 9
    # A relay.
    PASS_AT_ONCE = 10
    SIT = 11
    SIT_ON_LEADER = 12


def tactic_set(*tactics: Tactic) -> int:
    return sum(1 << tactic for tactic in tactics)


def open_tactics(challenge: Challenge, players: int) -> tuple[int, int]:
    """What the active player and what the others choose among, as bit sets. The others' may be empty."""
    if challenge.mechanic == Mechanic.RELAY:
        passing = tactic_set(Tactic.PASS_AT_ONCE, Tactic.SIT, Tactic.SIT_ON_LEADER)
        return passing, passing
    if challenge.mechanic == Mechanic.SOLO or challenge.cards_for(players) == 1:
        return tactic_set(Tactic.START_TIMER), 0
    if challenge.mechanic == Mechanic.SEQUENCE:
        skipping = tactic_set(Tactic.SKIP_EARLY, Tactic.SKIP_EVENLY, Tactic.SKIP_LATE)
        return skipping, tactic_set(Tactic.STEAL_AT_ONCE, Tactic.SAVE_BRAIN)
    looking = tactic_set(Tactic.EASIEST_FIRST, Tactic.HARDEST_FIRST, Tactic.ANY_ORDER, Tactic.STAY_ON_CARD)
    return looking, looking
