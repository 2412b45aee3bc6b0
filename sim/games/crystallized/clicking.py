"""How a person chooses in a browser: a card, then a spot, on which the card is turned until it suits."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sim.games.crystallized.actions import Kind, card_as_laid, card_in, copy_in, kind_of, target_of
from sim.games.crystallized.cards import card_name
from sim.games.crystallized.geometry import point_at
from sim.games.crystallized.replay import HAND_RADIUS, TableauScale, action_words, card_shapes, centre_in_hand
from sim.games.crystallized.tableau import locate
from sim.kit import Circle, Clicks, Pick, Rules, State


def clicks(state: State, rules: Rules, actions: Sequence[int]) -> Iterator[Clicks]:
    hand, scale = _hand(state, rules), TableauScale(state, rules)
    for action in actions:
        kind, target, words = kind_of(action), target_of(action), action_words(state, rules, action)
        if kind == Kind.PLAY:
            address, flipped = locate(state, rules, target)
            spot = Pick(f"spot {point_at(address)}", Circle(*scale.centre(address), 0.42 * scale.radius))
            laid = card_shapes(card_as_laid(action), (0, 0), flipped, scale.radius, 4.0)
            yield Clicks(words, [hand[card_in(action), copy_in(action)], spot], laid)
        elif kind == Kind.EXCHANGE:
            cards = [pick for slot, pick in enumerate(hand.values()) if target >> slot & 1]
            yield Clicks(words, [Pick("exchange"), cards])
        else:
            yield Clicks(words, [Pick(words)])


def _hand(state: State, rules: Rules) -> dict[tuple[int, int], Pick]:
    """Slot by slot, under each card and the number of its like before it."""
    picks, copies = {}, Counter[int]()
    for slot in range(state.hand_count[state.seat]):
        card = state.hand[state.seat, slot]
        name = card_name(card) + f" (copy {copies[card] + 1})" * bool(copies[card])
        outline = Circle(*centre_in_hand(rules, state.seat, slot), HAND_RADIUS)
        picks[card, copies[card]] = Pick(name, outline, card_shapes(card, (0, 0), 0, HAND_RADIUS, 1.0))
        copies[card] += 1
    return picks
