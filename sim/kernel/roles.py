"""Gives out the roles. Rotating ones play each deal once from every seat, in consecutive games."""

from typing import Any

from sim.kernel.bits import high_product, wrapped, wrapping_product, wrapping_sum
from sim.kernel.hooks import inline
from sim.kernel.memory import scratch
from sim.kernel.streams import derive, scramble
from sim.model.game import Game, Rules, State
from sim.model.scoring import MAX_ROLES, NO_ROLE

# Multiples of the golden ratio spread more evenly than random numbers do.
_GOLDEN_RATIO = wrapped(0x9E3779B97F4A7C15)
# Each choice uses up to six of a fraction's 64 bits.
_CHOICES_A_FRACTION = 6


def _give_roles(state: State, rules: Rules, deal_key: int, game: int) -> None:
    """Every choice of roles, in every order, comes up almost exactly as often as every other."""
    if not rules.rotates_roles:
        for seat in range(rules.players):
            state.role[seat] = rules.roles_in_play[seat] if rules.role_count else NO_ROLE
        return
    left, count = scratch(MAX_ROLES), rules.role_count
    for place in range(count):
        left[place] = rules.roles_in_play[place]
    deal, turn = divmod(game, rules.players)
    fraction = wrapping_sum(derive(~deal_key, 0), wrapping_product(deal, _GOLDEN_RATIO))
    for place in range(rules.players):
        if place > 0 and place % _CHOICES_A_FRACTION == 0:
            fraction = scramble(fraction)
        chosen, fraction = high_product(fraction, count), wrapping_product(fraction, count)
        state.role[(place + turn) % rules.players] = left[chosen]
        count -= 1
        left[chosen] = left[count]


@inline
def _deal_with_roles(rules: Rules, game: int) -> int:
    return game // rules.players if rules.rotates_roles else game


@inline
def _give_no_roles(state: State, rules: Rules, deal_key: int, game: int) -> None:
    return


@inline
def _deal_without_roles(rules: Rules, game: int) -> int:
    return game


def bindings(game: Game) -> dict[str, Any]:
    return {
        "give_roles": _give_roles if game.roles else _give_no_roles,
        "deal_of": _deal_with_roles if game.roles else _deal_without_roles,
    }
