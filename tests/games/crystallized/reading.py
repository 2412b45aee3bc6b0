"""Reads the kernel's states and actions in the twin's terms, and builds positions by hand."""

from collections import Counter

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.games.crystallized import actions, dealing, tableau
from sim.games.crystallized.cards import COLOUR_LETTERS, card_of, colour_of
from sim.games.crystallized.geometry import point_at
from sim.loading.variants import make_variant
from tests.games.crystallized.twin import PASS, Exchange, Give, Play, Twin, same_card

# Two cards, each blue at the lower right, and the play that matches both.
BLUE_CORNER = ["KBK", Play("KBK", (1, 1), 0)]
TWO_BLUE = Play("BKB", (-1, 2), 0)


def begun(agents="greedy", game=0, seed=1, **rules):
    simulator = Simulator(make_variant("crystallized", rules, agents=agents), seed, Mode.CHECKED)
    simulator.begin(game)
    return simulator


def letters(card):
    return "".join(COLOUR_LETTERS[colour_of(card, face)] for face in range(3))


def number(card):
    return card_of(*map(COLOUR_LETTERS.index, card))


def hand(state, seat):
    return [same_card(letters(state.hand[seat, slot])) for slot in range(state.hand_count[seat])]


def pile(state):
    ring = state.pile.tolist()
    return [
        same_card(letters(card)) for card in (ring + ring)[dealing.pile_place(state, 0) :][: state.pile_count]
    ]


def discards(state):
    return [same_card(letters(card)) for card in state.discards[: state.discard_count]]


def crystals(state, seat):
    return +Counter(dict(zip(COLOUR_LETTERS, state.crystals[seat].tolist(), strict=True)))


def all_cards(simulator):
    state = simulator.state
    laid = [same_card(letters(card)) for card in state.laid_card[: state.cards_laid]]
    held = [card for seat in range(simulator.rules.players) for card in hand(state, seat)]
    return sorted(laid + held + pile(state) + discards(state))


def twin_of(simulator):
    """The twin of a game that has just been set up."""
    state, seats = simulator.state, range(simulator.rules.players)
    hands, held = [hand(state, seat) for seat in seats], [crystals(state, seat) for seat in seats]
    return Twin(simulator.variant.values, letters(state.laid_card[0]), hands, pile(state), held, state.seat)


def move_of(simulator, action):
    kind, target = actions.kind_of(action), actions.target_of(action)
    if kind == actions.Kind.PLAY:
        address, flipped = tableau.locate(simulator.state, simulator.rules, target)
        return usual_form(Play(letters(actions.card_as_laid(action)), point_at(address), 3 * flipped))
    if kind == actions.Kind.EXCHANGE:
        held = hand(simulator.state, simulator.state.seat)
        return Exchange(tuple(card for slot, card in enumerate(held) if target >> slot & 1))
    return Give(target) if kind == actions.Kind.GIVE else PASS


def usual_form(move):
    """One spelling for moves that look alike."""
    if isinstance(move, Exchange):
        return Exchange(tuple(sorted(move.cards)))
    if not isinstance(move, Play):
        return move
    card, centre, heading = move
    return min(Play(card[turn:] + card[:turn], centre, (heading + 2 * turn) % 6) for turn in range(3))


def legal_moves(simulator):
    return {usual_form(move_of(simulator, action)): action for action in simulator.legal_actions()}


def position(laid, cards, held=None, spaces=None, agents="greedy", **rules):
    """Seat 1 to move with these cards. `laid` is the starting card, then any plays; `held` is by seat."""
    simulator = begun(agents, **rules)
    state, rules = simulator.state, simulator.rules
    tableau.clear_tableau(state, rules)
    tableau.lay_first_card(state, rules, _as_laid(laid[0]))
    for card, centre, heading in laid[1:]:
        turn = (3 * (heading % 2) - heading) % 6 // 2
        tableau.lay_card(
            state, rules, _as_laid(card[turn:] + card[:turn]), spot_at(simulator, centre, heading % 2)
        )
    set_hand(state, 0, cards)
    for seat, text in enumerate(held or ["ROYGBP" * 3] * rules.players):
        state.crystals[seat] = [text.count(letter) for letter in COLOUR_LETTERS]
        state.score[seat] = len(text)
    state.unplaced[:] = state.crystals.sum(axis=0)
    for letter, count in (spaces or {}).items():
        state.spaces[COLOUR_LETTERS.index(letter)] = count
    state.free_spaces = sum(state.spaces)
    return simulator


def set_hand(state, seat, cards):
    state.hand[seat] = 0
    state.hand[seat, : len(cards)] = [number(card) for card in cards]
    state.hand_count[seat] = len(cards)


def spot_at(simulator, centre, flipped):
    for spot in reversed(range(tableau.spot_count(simulator.state, simulator.rules))):
        address, is_flipped = tableau.locate(simulator.state, simulator.rules, spot)
        if (point_at(address), is_flipped) == (centre, flipped):
            return spot
    raise LookupError(f"no spot at {centre}")


def _as_laid(card):
    return sum(COLOUR_LETTERS.index(letter) << 3 * face for face, letter in enumerate(card))
