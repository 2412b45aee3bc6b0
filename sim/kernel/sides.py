"""Who plays with whom, who has won, and what a finished game is worth to each seat."""

from typing import Any

from sim.errors import PlayError
from sim.kernel.bits import count_bits, lowest_bit
from sim.kernel.hooks import hook, inline
from sim.model.game import Game, Rules, State
from sim.model.scoring import NO_TEAM

# winners(state, rules) gives the winning seats of a finished game as a bit mask, partners included.
winners = hook("winners")
# team_of(state, rules, seat) gives the place of a seat's team in the game's list, or NO_TEAM.
team_of = hook("team_of")
LOWEST_WINS = hook("lowest_wins")
PLAYS_FOR_POINTS = hook("plays_for_points")
TEAM_COUNT = hook("team_count")

_own_winners = hook("own_winners")
_own_team_of = hook("own_team_of")
_points_payoff = hook("points_payoff")
_IS_COOPERATIVE = hook("is_cooperative")
_MAY_BE_SOLO = hook("may_be_solo")
_FIXED_PLAYERS = hook("fixed_players")
_HAS_PARTNERS = hook("has_partners")
_ADDS_SCORES = hook("adds_scores")

PARTNERS_DIFFER = (
    "Partners ended with different scores. If their side's score is the sum, declare adds_scores=True. "
    "Otherwise give each of them the side's score."
)


@inline
def player_count(rules: Rules) -> int:
    """Where a game has only one, it is a constant, and loops through the seats are written out.

    A script's tables serve as `rules` too.
    """
    return _FIXED_PLAYERS or rules.players


@inline
def is_together(rules: Rules) -> bool:
    """Whether all seats are one side, against the game."""
    return _IS_COOPERATIVE or (_MAY_BE_SOLO and player_count(rules) == 1)


@inline
def side_of(state: State, rules: Rules, seat: int) -> int:
    """A seat and its partners, as a bit mask."""
    if _IS_COOPERATIVE:
        return (1 << player_count(rules)) - 1
    seats = 1 << seat
    if TEAM_COUNT > 0:
        team = team_of(state, rules, seat)
        for other in range(player_count(rules)):
            seats |= int(team != NO_TEAM and team_of(state, rules, other) == team) << other
    return seats


@inline
def side_score(state: State, rules: Rules, seat: int) -> float:
    score = float(state.score[seat])
    if _ADDS_SCORES:
        partners = side_of(state, rules, seat) & ~(1 << seat)
        for other in range(player_count(rules)):
            score += state.score[other] * (partners >> other & 1)
    return score


@inline
def count_sides(state: State, rules: Rules, seats: int) -> int:
    """How many sides these seats belong to."""
    if not _HAS_PARTNERS:
        return count_bits(seats)
    count = 0
    while seats:
        seats &= ~side_of(state, rules, lowest_bit(seats))
        count += 1
    return count


@inline
def best_scorers(state: State, rules: Rules) -> int:
    """The seats whose sides have the best score, as a bit mask."""
    if _HAS_PARTNERS:
        return best_sides(state, rules, (1 << player_count(rules)) - 1)
    sign = -1 if LOWEST_WINS else 1
    best = sign * state.score[0]
    for seat in range(1, player_count(rules)):
        best = max(best, sign * state.score[seat])
    seats = 0
    for seat in range(player_count(rules)):
        seats |= int(sign * state.score[seat] == best) << seat
    return seats


def best_sides(state: State, rules: Rules, seats: int) -> int:
    """Those of the seats whose sides have the best score."""
    sign, best, leading = -1.0 if LOWEST_WINS else 1.0, 0.0, 0
    for seat in range(player_count(rules)):
        if seats >> seat & 1:
            score = sign * side_score(state, rules, seat)
            must_agree = _HAS_PARTNERS and not _ADDS_SCORES and state.ending != 0
            if must_agree and state.score[lowest_bit(side_of(state, rules, seat))] != state.score[seat]:
                raise PlayError(PARTNERS_DIFFER)
            if leading == 0 or score > best:
                best, leading = score, 0
            leading |= int(score == best) << seat
    return leading


def win_share(winning_seats: int, seat: int) -> float:
    """For games without partners. `payoff` serves every kind of game."""
    return ((winning_seats >> seat) & 1) / max(count_bits(winning_seats), 1)


@inline
def payoff(state: State, rules: Rules, winning_seats: int, seat: int) -> float:
    """What a finished game is worth to a seat, from 0 for the worst to 1 for the best.

    That is its side's share of the win or, in a game played for points, its side's score within the range.
    """
    if PLAYS_FOR_POINTS:
        return _points_payoff(state, rules, seat)
    if (winning_seats >> seat) & 1 == 0:
        return 0.0
    return 1 / count_sides(state, rules, winning_seats)


def _score_in_range(state: State, rules: Rules, seat: int) -> float:
    place = (side_score(state, rules, seat) - rules.worst_score) / (rules.best_score - rules.worst_score)
    return min(max(place, 0.0), 1.0)


def _no_points(state: State, rules: Rules, seat: int) -> float:
    return 0.0


def _winning_sides(state: State, rules: Rules) -> int:
    # Seats that play together have nobody to beat, so a game that stalls is lost.
    if is_together(rules) and state.ending < 0:
        return 0
    named, seats = _own_winners(state, rules), 0
    for seat in range(player_count(rules)):
        if named >> seat & 1:
            seats |= side_of(state, rules, seat)
    # Bits that belong to no seat are kept, so that the check of the rows finds them.
    return seats | named


def _checked_team(state: State, rules: Rules, seat: int) -> int:
    team = _own_team_of(state, rules, seat)
    if not NO_TEAM <= team < TEAM_COUNT:
        raise PlayError("team_of must return a place in the list of teams, from 0; or -1 for none yet.")
    return int(team)


@inline
def _team_in_turn(state: State, rules: Rules, seat: int) -> int:
    return seat % TEAM_COUNT


@inline
def _no_team(state: State, rules: Rules, seat: int) -> int:
    return NO_TEAM


def bindings(game: Game) -> dict[str, Any]:
    has_partners, own_winners = bool(game.teams or game.cooperative), game.winners or best_scorers
    return {
        "winners": _winning_sides if has_partners or game.players.low == 1 else own_winners,
        "own_winners": own_winners,
        "team_of": _checked_team if game.team_of else _team_in_turn if game.teams else _no_team,
        "own_team_of": game.team_of,
        "points_payoff": _score_in_range if game.played_for else _no_points,
        "lowest_wins": game.lowest_wins,
        "plays_for_points": game.played_for is not None,
        "team_count": len(game.teams),
        "is_cooperative": bool(game.cooperative),
        "may_be_solo": game.players.low == 1,
        "fixed_players": game.players.low if game.players.low == game.players.high else 0,
        "has_partners": has_partners,
        "adds_scores": bool(game.adds_scores),
    }
