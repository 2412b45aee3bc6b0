"""Quix!'s agents. An agent chooses a round's tactic; how well it then goes is up to the seat's skill."""

from enum import IntEnum

from sim.games.quix.play import legal_mask
from sim.games.quix.tactics import Tactic, tactic_set
from sim.kit import Agent, Choice, Me, Rng, Rules, State, best_scorers, lowest_bit


class Relay(IntEnum):
    PASS_AT_ONCE = Tactic.PASS_AT_ONCE
    SIT = Tactic.SIT
    SIT_ON_LEADER = Tactic.SIT_ON_LEADER


# Once the agent's relay tactic is added, each set holds exactly one legal tactic in every kind of round.
_EAGER = tactic_set(Tactic.START_TIMER, Tactic.SKIP_EVENLY, Tactic.STEAL_AT_ONCE, Tactic.EASIEST_FIRST)
_PATIENT = tactic_set(Tactic.START_TIMER, Tactic.SKIP_LATE, Tactic.SAVE_BRAIN, Tactic.STAY_ON_CARD)
_CHASING = tactic_set(Tactic.START_TIMER, Tactic.SKIP_EARLY, Tactic.STEAL_AT_ONCE, Tactic.EASIEST_FIRST)


def _legal_tactic(state: State, rules: Rules, me: Me, preferred: int) -> int:
    return lowest_bit((preferred | 1 << me.relay) & legal_mask(state, rules))


def _choose_eagerly(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    return _legal_tactic(state, rules, me, _EAGER)


def _choose_patiently(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    return _legal_tactic(state, rules, me, _PATIENT)


def _choose_against_leader(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    """When behind, skip early, which leaves the leader less time to steal."""
    is_leading = best_scorers(state, rules) >> state.seat & 1
    return _legal_tactic(state, rules, me, _EAGER if is_leading else _CHASING)


def _relay_option(default: str) -> Choice:
    about = "What it does with an answer in a relay: pass, or sit to catch the next player or the leader."
    return Choice("relay", default, about, among=Relay)


EAGER = Agent(
    name="eager",
    title="Answering at once",
    about="Answers, steals and passes as soon as it can, and tries the easiest card first.",
    choose=_choose_eagerly,
    games=("quix",),
    options=(_relay_option("pass_at_once"),),
    trusted=True,
)
PATIENT = Agent(
    name="patient",
    title="Holding back",
    about="Skips late, saves its brain, stays on one card, and sits on an answer to catch the next player.",
    choose=_choose_patiently,
    games=("quix",),
    options=(_relay_option("sit"),),
    trusted=True,
)
TACTICAL = Agent(
    name="tactical",
    title="Sitting on an answer to catch the leader",
    about="Plays against the leader: sits on an answer to catch them, and skips early when behind.",
    choose=_choose_against_leader,
    games=("quix",),
    options=(_relay_option("sit_on_leader"),),
    trusted=True,
)
