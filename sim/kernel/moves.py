"""The steps that work on any game, for the play loop and for general agents."""

from typing import Any

from sim.errors import ActionCountError, PlayError
from sim.kernel.bits import count_bits, lowest_bit, nth_bit, without_lowest_bit
from sim.kernel.forgiving import attempt
from sim.kernel.hooks import hook, inline
from sim.kernel.memory import UNWRITTEN, call_agent, copy_state, scratch
from sim.kernel.streams import Rng, below, chance
from sim.model.game import STALLED, Game, Rules, State

# legal_actions(state, rules, actions) fills `actions` and returns how many there are.
legal_actions = hook("legal_actions")
# The same, with any that a card study has barred.
all_legal_actions = hook("all_legal_actions")
# random_action(state, rules, rng) draws uniformly from the legal actions.
random_action = hook("random_action")
# resample(state, rules, seat, rng) redraws what the seat cannot see.
resample = hook("resample")
# reduce_to_view(state, rules, seat, rng) is `resample` for a state that is then only compared.
reduce_to_view = hook("reduce_to_view")
# track_knowledge(rules, is_wanted) has a script follow what its seats know, or not. It returns how it was.
_track_knowledge = hook("track_knowledge")
# Whether the game's `resample` may give a state that the rules could never reach, as a script's may.
_GUESSES_FREELY = hook("guesses_freely")
# is_imagined(state) says whether moves have been played on such a guess.
_is_imagined = hook("is_imagined")
HIDES_INFORMATION = hook("hides_information")
HAS_CLUES = hook("has_clues")
MAX_ACTIONS = hook("max_actions")
TRACKS_LEAD = hook("tracks_lead")

setup = hook("setup")
_apply = hook("apply")
_legal_mask = hook("legal_mask")
_choose = hook("choose")
_listed_actions = hook("listed_actions")
_report_move = hook("report_move")
_COUNTS_LENGTH = hook("counts_length")
_IS_CHECKED = hook("is_checked")
_REPORTS_MOVES = hook("reports_moves")

# An agent returns one whole number, so its two expected payoffs are counted in so many parts.
PAYOFF_PARTS = 1_000_000
_FAILED = -(2**63)
_MOST_GUESSES = 200


@inline
def play(state: State, rules: Rules, action: int, rng: Rng) -> None:
    """Apply a legal action, and stop a game that has reached its declared length."""
    _apply(state, rules, action, rng)
    count_move(state, rules)


@inline
def count_move(state: State, rules: Rules) -> None:
    if _REPORTS_MOVES:
        _report_move()
    if _COUNTS_LENGTH:
        state.decisions += 1
        is_overdue = state.length >= rules.max_length or state.decisions >= rules.max_decisions
    else:
        state.length += 1
        is_overdue = state.length >= rules.max_length
    if is_overdue and state.ending == 0:
        state.ending = STALLED


@inline
def count_decision(state: State, is_a_choice: bool) -> None:
    """`count_move` for a game that counts its own length, and is known not to be overdue."""
    if _REPORTS_MOVES:
        _report_move()
    state.decisions += int(is_a_choice)


@inline
def ask(player: Any, state: State, rules: Rules, rng: Rng) -> int:
    """The action that an agent chooses for the seat to move."""
    if player.noise >= 1.0 or (player.noise > 0.0 and chance(rng, player.noise)):
        return random_action(state, rules, rng)
    if _GUESSES_FREELY:
        action = attempt(_is_imagined(state), _FAILED, _call_agent, (player, state, rules, rng))
        return random_action(state, rules, rng) if action == _FAILED else action
    return call_agent(player, state, rules, rng)


@inline
def expected_payoffs(player: Any, state: State, rules: Rules, rng: Rng) -> tuple[float, float]:
    """What a learned player expects for the side of the seat to move, and for each other side."""
    both = call_agent(player, state, rules, rng)
    return both // (PAYOFF_PARTS + 1) / PAYOFF_PARTS, both % (PAYOFF_PARTS + 1) / PAYOFF_PARTS


@inline
def _call_agent(player: Any, state: State, rules: Rules, rng: Rng) -> int:
    return call_agent(player, state, rules, rng)


@inline
def begin_rollout(player: Any, rules: Rules) -> bool:
    """For a game that this player plays to its end. Give the result to `end_rollout`.

    Meanwhile a script does not follow what its seats know, unless the player asks for that.
    """
    return _track_knowledge(rules, player.needs_knowledge != 0)


@inline
def end_rollout(rules: Rules, begun: bool) -> None:
    _track_knowledge(rules, begun)


def guarded_choice(state: State, rules: Rules, me: Any, rng: Rng) -> int:
    """Run an agent that is not trusted: it sees a resampled copy, and cannot break the rules."""
    if _GUESSES_FREELY:
        # An agent may count on what follows from the rules, and so fail on a guess that does not fit them.
        action, guesses_left = _FAILED, _MOST_GUESSES
        while action == _FAILED:
            guesses_left -= 1
            action = attempt(guesses_left > 0, _FAILED, _choose_on_a_guess, (state, rules, me, rng))
        return action
    return _choose_on_a_guess(state, rules, me, rng)


@inline
def _choose_on_a_guess(state: State, rules: Rules, me: Any, rng: Rng) -> int:
    copy_state(me.seen, state)
    resample(me.seen, rules, state.seat, rng)
    return require_legal(state, rules, me, _choose(me.seen, rules, me, rng))


def checked_choice(state: State, rules: Rules, me: Any, rng: Rng) -> int:
    """Run a user's trusted agent with checks on: it sees the real state, but cannot break the rules."""
    return require_legal(state, rules, me, _choose(state, rules, me, rng))


@inline
def require_legal(state: State, rules: Rules, me: Any, action: int) -> int:
    count = all_legal_actions(state, rules, me.actions)
    for index in range(count):
        if me.actions[index] == action:
            return action
    raise PlayError("An agent chose an action that is not legal. Return one of legal_actions(…).")


_NO_ACTION = "The game is not over, but no action is legal. Set state.ending, or offer an action that passes."


_BAD_COUNT = "legal_actions must return the number of actions that it wrote, from 1 to max_actions."
# Marking more of a list as unwritten would cost time at every move.
_MOST_MARKED = 128


@inline
def _counted_actions(state: State, rules: Rules, actions: Any) -> int:
    count = _listed_actions(state, rules, actions)
    if not 0 <= count <= MAX_ACTIONS:
        raise ActionCountError(_BAD_COUNT)
    return count


def _actions_from_mask(state: State, rules: Rules, actions: Any) -> int:
    mask = _legal_mask(state, rules)
    count = 0
    while mask:
        actions[count] = lowest_bit(mask)
        mask = without_lowest_bit(mask)
        count += 1
    return count


@inline
def _random_from_mask(state: State, rules: Rules, rng: Rng) -> int:
    mask = _legal_mask(state, rules)
    if mask == 0:
        raise PlayError(_NO_ACTION)
    return nth_bit(mask, below(rng, count_bits(mask)))


@inline
def _random_from_list(state: State, rules: Rules, rng: Rng) -> int:
    actions = scratch(MAX_ACTIONS)
    if _IS_CHECKED:
        for index in range(min(MAX_ACTIONS, _MOST_MARKED)):
            actions[index] = UNWRITTEN
    count = legal_actions(state, rules, actions)
    if count <= 0:
        raise PlayError(_NO_ACTION)
    action = actions[below(rng, count)]
    if _IS_CHECKED and action == UNWRITTEN:
        raise ActionCountError(_BAD_COUNT)
    return action


def _set_up_nothing(state: State, rules: Rules, rng: Rng) -> None:
    return


def _resample_nothing(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    return


@inline
def _track_nothing(rules: Rules, is_wanted: bool) -> bool:
    return False


@inline
def _is_never_imagined(state: State) -> bool:
    return False


def bindings(game: Game, is_checked: bool) -> dict[str, Any]:
    """What each hook stands for in one game."""
    listed = _counted_actions if is_checked else game.legal_actions
    listed = _actions_from_mask if game.legal_mask else listed
    return {
        "is_checked": is_checked,
        "listed_actions": game.legal_actions,
        "setup": game.setup or _set_up_nothing,
        "legal_actions": listed,
        "all_legal_actions": listed,
        "legal_mask": game.legal_mask,
        "random_action": game.random_action or (_random_from_mask if game.legal_mask else _random_from_list),
        "apply": game.apply,
        "setup_in_place": None,
        "apply_in_place": None,
        "resample": game.resample or _resample_nothing,
        "reduce_to_view": game.resample or _resample_nothing,
        "track_knowledge": _track_nothing,
        "guesses_freely": False,
        "is_imagined": _is_never_imagined,
        "hides_information": game.resample is not None,
        "max_actions": action_room(game),
        "tracks_lead": game.tracks_lead,
        "has_clues": False,
        "counts_length": game.counts_length,
    }


def action_room(game: Game) -> int:
    """The size of an array that holds any list of the game's legal actions."""
    return 64 if game.legal_mask else game.max_actions
