"""A game of Crazy Mix, round by round. Each seat picks a tactic unseen, and then all race."""

from typing import Any

from sim.games.crazy_mix.cards import (
    lay_out_targets,
    pile_card,
    put_under_pile,
    reshuffle_unseen,
    shuffle_pile,
    take_from_pile,
    turn_cards,
    win_payout,
)
from sim.games.crazy_mix.race import run_race
from sim.games.crazy_mix.rules import FirstDealer
from sim.games.crazy_mix.state import Ending, Tactic
from sim.games.crazy_mix.symbols import NONE, SIDES
from sim.games.people import draw_pace
from sim.kit import Event, Rng, Rules, Seen, State, below, count_bits, inline, note, nth_bit, see

_ALL_TACTICS = sum(1 << tactic for tactic in Tactic)
_WITHOUT_BONUS = 1 << Tactic.CAREFUL | 1 << Tactic.HASTY | 1 << Tactic.BLIND


def setup(state: State, rules: Rules, rng: Rng) -> None:
    # The pile is shuffled first, so that variants with other target cards get the same pile from a seed.
    shuffle_pile(state, rules, rng)
    lay_out_targets(state, rules, rng)
    state.dealer = below(rng, rules.players) if rules.first_dealer == FirstDealer.RANDOM else 0
    _deal(state, rules)


def legal_mask(state: State, rules: Rules) -> int:
    return _ALL_TACTICS if rules.bonus else _WITHOUT_BONUS


@inline
def apply(state: State, rules: Rules, tactic: int, rng: Rng) -> None:
    state.tactic[state.seat] = tactic
    state.seat += 1
    if state.seat == rules.players:
        state.seat = 0
        _play_round(state, rules, rng)


def _play_round(state: State, rules: Rules, rng: Rng) -> None:
    if state.length == 0:
        # Paces are drawn here, because the analyses would count anything in the set-up as luck of the deal.
        _draw_paces(state, rules, rng)
    finder = run_race(state, rules, rng)
    note(rules, Event.TURNED_UP, -1, state.shown_payout)
    if finder == NONE:
        note(rules, Event.UNANSWERED, -1, state.shown_payout)
        state.void_rounds += 1
        put_under_pile(state, take_from_pile(state))
    else:
        note(rules, Event.TAKEN, finder, state.shown_payout)
        win_payout(state, finder, state.shown_payout)
        state.rounds_won[finder] += 1
        state.dealer = finder
    state.length += 1
    _note_spread(state, rules)
    if state.pile_left <= SIDES - state.around_left:
        state.ending = Ending.PILE_SHORT
    elif state.length < rules.max_rounds:
        _deal(state, rules)


@inline
def _deal(state: State, rules: Rules) -> None:
    state.seconds += rules.deal_time * (SIDES - state.around_left)
    turn_cards(state)


def _draw_paces(state: State, rules: Rules, rng: Rng) -> None:
    for seat in range(rules.players):
        state.pace[seat] = draw_pace(rng, rules.skills[seat])


@inline
def _note_spread(state: State, rules: Rules) -> None:
    most = fewest = state.score[0]
    for seat in range(1, rules.players):
        most, fewest = max(most, state.score[seat]), min(fewest, state.score[seat])
    state.spread = most - fewest


def observe(state: State, rules: Rules, viewer: int) -> dict[str, Any]:
    """A seat sees the target cards, the decoder's front, the cards outside the pile, and the last race."""
    on_show = ("score", "symbol_at", "is_blank", "pile_left", "dealer", "target", "shown", "claim")
    decoder = pile_card(state, 0)
    stacks = [state.won[seat, : state.score[seat]] for seat in range(rules.players)]
    return {
        **{name: getattr(state, name) for name in on_show},
        "decoder": (state.side_order[decoder], state.background[decoder], state.payout[decoder]),
        "around": [state.back[card] for card in state.around],
        "won": [state.back[stack] for stack in stacks],
        "tactic": state.tactic[viewer] if viewer < state.seat else None,
    }


def see_state(state: State, rules: Rules, seat: int, seen: Seen) -> None:
    """For a learned player, which is told the scores anyway."""
    see(seen, 0, state.pile_left)
    see(seen, 1, int(state.dealer == seat))
    see(seen, 2, state.payout[pile_card(state, 0)])


def resample(state: State, rules: Rules, viewer: int, rng: Rng) -> None:
    """Nobody sees the others' tactics, the inside of the pile, anyone's pace or their last plans."""
    reshuffle_unseen(state, rng)
    if state.length > 0:
        _draw_paces(state, rules, rng)
    tactics = legal_mask(state, rules)
    for seat in range(rules.players):
        if seat >= state.seat:
            state.tactic[seat] = Tactic.CAREFUL
        elif seat != viewer:
            state.tactic[seat] = nth_bit(tactics, below(rng, count_bits(tactics)))
        state.step[seat] = state.sought[seat] = state.aim[seat] = state.tries[seat] = 0
        state.due[seat] = 0.0
