"""What finished games' rows say about their sides, and the refusal of rows that no analysis could trust."""

from collections.abc import Callable
from functools import cache

import numpy as np

from sim.engine.variant import Variant
from sim.errors import PlayError
from sim.kernel.sides import PARTNERS_DIFFER
from sim.model.game import STALLED
from sim.model.scoring import NO_TEAM, Scoring

# What `winner` holds where no side has won alone.
SHARED, NOBODY = 0, -1


def check_outcomes(variant: Variant, rows: np.ndarray, first: int = 0) -> None:
    """`rows` are those of the games from number `first` on."""
    game, scoring, players = variant.game, variant.scoring, variant.players
    # numpy is slow to go through a field of the rows, and slower still through its few seats.
    winners, endings = rows["winners"].copy(), rows["ending"].copy()

    def refuse(is_wrong: np.ndarray, message: str, found: np.ndarray | None = None) -> None:
        if is_wrong.any():
            place = np.unravel_index(is_wrong.argmax(), is_wrong.shape)
            fault = message if found is None else message.replace("{}", f"{found[place]:g}")
            raise PlayError(f"In game {first + place[0]} of {game.name} (variant {variant.name}): {fault}")

    if not scoring.can_all_lose:
        refuse(
            winners == 0,
            "winners() returned 0. It must return a bit mask of one or more seats: 1 << seat, or all seats "
            "in a draw. If everybody can lose, declare all_may_lose=True or cooperative=True.",
        )
    message = f"winners() returned {{}}. It must return a bit mask of the {players} seats."
    refuse(winners >> players != 0, message, winners)
    message = "state.ending was set to {}, a value that is not among the game's endings."
    refuse((endings < STALLED) | (endings > len(game.endings)), message, endings)
    if scoring.teams:
        refuse(teams_of(variant, rows) == NO_TEAM, "a seat has no team at the end. team_of must give it one.")
    if scoring.score_range:
        teams, scores = teams_of(variant, rows), np.asfortranarray(rows["score"][:, :players])
        if scoring.sides != "seats" and not scoring.adds_scores:
            refuse((_are_partners(teams) & (scores[:, :, None] != scores[:, None, :])), PARTNERS_DIFFER)
        low, high = scoring.score_range
        totals = side_scores(scoring, scores, teams)
        # The extremes are quicker to test than every score.
        if totals.size and not low <= totals.min() <= totals.max() <= high:
            refuse(
                ~((totals >= low) & (totals <= high)),
                f"a side ended with {{}} {game.score_unit}, but the game is played for Points({low:g}, "
                f"{high:g}). Intervals rest on that range, so widen it to hold every possible score.",
                totals,
            )


def teams_of(variant: Variant, rows: np.ndarray) -> np.ndarray:
    """By [game, seat], a number that a seat shares with its partners alone."""
    if variant.scoring.teams:
        return rows["final_team"][:, : variant.players]
    return np.broadcast_to(sides_of_seats(variant.scoring, variant.players), (len(rows), variant.players))


def sides_of_seats(scoring: Scoring, players: int) -> np.ndarray:
    """Each seat's side, in a game without teams."""
    return np.arange(players, dtype=np.int8) % scoring.side_count(players)


def side_scores(scoring: Scoring, scores: np.ndarray, teams: np.ndarray) -> np.ndarray:
    """By [game, seat], the score of the seat's side."""
    if not scoring.adds_scores:
        return scores
    return (_are_partners(teams) * scores[:, None, :]).sum(axis=2)


def payoffs(scoring: Scoring, wins: np.ndarray, scores: Callable[[], np.ndarray]) -> np.ndarray:
    """From 0 for the worst to 1 for the best, as `kernel.sides.payoff` gives them in play.

    `scores` gives the sides' scores, and is called only where the game is played for them.
    """
    unit = scoring.unit
    return wins if unit.is_share else (scores() - unit.worst) / (unit.best - unit.worst)


def leads(scoring: Scoring, scores: np.ndarray) -> np.ndarray:
    """By [game, seat], the side's score less the average. A side without rivals leads by its whole score."""
    return scores - scores.mean(axis=1, keepdims=True) if scoring.has_rivals else scores


def win_shares(variant: Variant, rows: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """Each seat's share of the win, which is its side's; and the `winner` column."""
    winners = rows["winners"].astype(np.intp)
    has_won, shares, sole_winner = _by_winners(variant.players)
    if variant.scoring.sides == "seats":
        return [own.take(winners) for own in shares], sole_winner.take(winners)
    won, teams = has_won.T[winners], teams_of(variant, rows)
    sides = np.bitwise_count(np.bitwise_or.reduce(won << teams, axis=1))
    winner = np.where(sides == 1, won.argmax(axis=1) + 1, np.where(sides == 0, NOBODY, SHARED))
    return list(won.T / np.maximum(sides, 1)), winner


def _are_partners(teams: np.ndarray) -> np.ndarray:
    return teams[:, :, None] == teams[:, None, :]


@cache
def _by_winners(players: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each bit mask of winners: who is in it, every seat's share if each plays alone, and the winner."""
    has_won = (np.arange(1 << players) >> np.arange(players)[:, None]) & 1
    sharing = has_won.sum(axis=0)
    sole_winner = np.where(sharing == 1, has_won.argmax(axis=0) + 1, np.where(sharing, SHARED, NOBODY))
    return has_won, has_won / np.maximum(sharing, 1), sole_winner.astype(np.int32)
