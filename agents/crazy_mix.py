"""Crazy Mix's agents. Each picks a tactic for the round; how well it is carried out is the seat's skill."""

from sim.games.crazy_mix.rules import MAX_DECODER_CARDS
from sim.games.crazy_mix.state import Tactic
from sim.kit import Agent, Flag, Me, Rng, Rules, State, Whole

_GAMES = ("crazy_mix",)


def _careful(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    return Tactic.CAREFUL


def _hasty(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    return Tactic.HASTY


def _bonus_hunter(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    if rules.bonus:
        return Tactic.HASTY_BONUS_FIRST if me.hasty else Tactic.CAREFUL_BONUS_FIRST
    return Tactic.HASTY if me.hasty else Tactic.CAREFUL


def _blind(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    return Tactic.BLIND if state.score[state.seat] <= me.up_to else Tactic.CAREFUL


def _adaptive(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    mine = most = state.score[state.seat]
    for seat in range(rules.players):
        most = max(most, state.score[seat])
    has_nothing_to_lose = mine == 0 or rules.wrong_penalty == 0
    return Tactic.HASTY if has_nothing_to_lose or most - mine >= me.behind else Tactic.CAREFUL


CAREFUL = Agent(
    name="careful",
    title="Decoding with care",
    about="Decodes with care, and goes for the target first.",
    choose=_careful,
    games=_GAMES,
    trusted=True,
)
HASTY = Agent(
    name="hasty",
    title="Decoding in haste",
    about="Decodes in haste, and goes for the target first.",
    choose=_hasty,
    games=_GAMES,
    trusted=True,
)
BONUS_HUNTER = Agent(
    name="bonus_hunter",
    title="Hunting bonuses",
    about="Checks the four cards around the pile before it looks for the target.",
    choose=_bonus_hunter,
    games=_GAMES,
    options=(Flag("hasty", False, "Decode in haste."),),
    trusted=True,
)
BLIND = Agent(
    name="blind",
    title="Pointing blind",
    about="Points at symbols at random, without decoding.",
    choose=_blind,
    games=_GAMES,
    options=(
        Whole(
            "up_to",
            MAX_DECODER_CARDS,
            "With more won cards than this, it plays a round with care. 0: blind only with nothing to lose.",
            unit="cards",
            low=0,
            high=MAX_DECODER_CARDS,
        ),
    ),
    trusted=True,
)
ADAPTIVE = Agent(
    name="adaptive",
    title="Hurrying when behind",
    about="Hasty when it is behind or has nothing to lose, and otherwise careful.",
    choose=_adaptive,
    games=_GAMES,
    options=(
        Whole(
            "behind",
            4,
            "How far behind the leader it starts to hurry.",
            unit="cards",
            low=1,
            high=MAX_DECODER_CARDS,
        ),
    ),
    trusted=True,
)
