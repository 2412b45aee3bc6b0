"""Plays an option for a learned player, as far as its seat can tell what follows."""

from typing import Any

from sim.kernel.forgiving import attempt
from sim.kernel.inputs import Seen
from sim.kernel.memory import copy_state
from sim.kernel.moves import play
from sim.model.game import IMPOSSIBLE, Rules, State
from sim.script.runtime.basics import CARD_COUNTERS, CARD_WORDS, Position, Reality
from sim.script.runtime.offers import action_count

# A further decision is looked into only if it has so few options. For one of several, that makes 64 sets.
_MOST_FURTHER_OPTIONS, _MOST_OF_SEVERAL = 24, 6


def try_option(trial: State, state: State, rules: Rules, action: int, seen: Seen) -> bool:
    """Returns whether it got to the next decision or the end.

    If not, the script has left off just before a roll, a shuffle or a move of a hidden card, and its
    variables are lost. Its components can still be read.
    """
    copy_state(trial, state)
    trial.script.reality = Reality.FORESEEN + state.seat
    if attempt(True, 0, _play, (trial, rules, action, seen)) and trial.ending != IMPOSSIBLE:
        return True
    trial.ending = trial.script.point_count = trial.script.packed_count = rules._heap.root_count = 0
    return False


def _play(state: State, rules: Rules, action: int, seen: Seen) -> int:
    play(state, rules, action, seen.luck)
    return 1


def further_actions(later: State, earlier: State, action: int, picks_several: Any) -> tuple[int, int]:
    """The range of actions that are worth trying next, where an action has moved no card.

    The end is 0 if none are. `picks_several` says of each point whether it picks one of several things.
    """
    position, point = later.script, later.script.points[0]
    if later.seat != earlier.seat or not _have_the_same_cards(position, earlier.script):
        return 0, 0
    if position.option_count > (_MOST_OF_SEVERAL if picks_several[point] else _MOST_FURTHER_OPTIONS):
        return 0, 0
    # Where the seat may stop at any pick, the best of the many sets is more often an error of the judge's.
    if picks_several[point] and position.may_decline:
        return 0, 0
    # Each set is tried once, in the order of the options.
    goes_on = picks_several[point] != 0 and earlier.script.points[0] == point
    return action if goes_on else 0, action_count(position)


def _have_the_same_cards(first: Position, second: Position) -> bool:
    differences = 0
    for zone in range(len(first.size)):
        for word in range(CARD_WORDS):
            differences |= first.members[zone, word] ^ second.members[zone, word]
    for counter in range(CARD_COUNTERS):
        for card in range(len(first.zone)):
            differences |= first.on_cards[counter, card] ^ second.on_cards[counter, card]
    return differences == 0
