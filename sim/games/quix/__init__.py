"""Quix!, a race to name words, played by simulated people. docs/games/quix.md says how we read it."""

from collections.abc import Iterator

from sim.games.quix import events, layout, play, replay
from sim.games.quix.audit import audit
from sim.games.quix.challenges import MAX_CHALLENGES, deck_of
from sim.games.quix.parameters import MAX_PLAYERS, PLAYER_MODEL, RULES, SKILLS
from sim.kit import Averages, Column, Distribution, Game, Players, Values


def _challenge_labels(values: Values) -> dict[str, str]:
    return {challenge.slug: challenge.title for challenge in deck_of(values)}


def _against_sitting(values: Values) -> Iterator[Values]:
    """A sitter has to know when the time runs out."""
    return ({"timer_spread": seconds} for seconds in (1, 2, 3, 5, 10) if seconds > values["timer_spread"])


def _for_the_seats(values: Values) -> Iterator[Values]:
    if values["finish"] == "at_once":
        yield {"finish": "equal_turns"}
    if values["mode"] == "base" and values["board_pattern"] != "shuffled":
        yield {"board_pattern": "shuffled"}
    players = values["players"]
    groups = [range(first, players) for first in range(1, players)]
    groups += [range(seat, seat + 1) for seat in range(players - 1)]
    for helped in groups:
        head_start = [start + (seat in helped) for seat, start in enumerate(values["head_start"])]
        if max(head_start) < values["board_spaces"] - 1:
            yield {"head_start": head_start}


GAME = Game(
    name="quix",
    title="Quix!",
    about="Name words that fit a category and a letter, against the timer and each other.",
    players=Players(2, MAX_PLAYERS, 4, "derived"),
    parameters=(*RULES, *PLAYER_MODEL),
    skills=SKILLS,
    state=layout.STATE,
    tables=layout.TABLES,
    prepare=layout.prepare,
    setup=play.setup,
    legal_mask=play.legal_mask,
    apply=play.apply,
    resample=play.resample,
    observe=play.observe,
    winners=play.winners,
    inputs=MAX_PLAYERS + MAX_CHALLENGES + 1,
    see_state=play.see_state,
    endings=play.Ending,
    max_length=lambda values: values["max_rounds"],
    length_unit="rounds",
    counts_length=True,
    score_unit="spaces",
    columns=(
        Column("seconds", "The game's duration, with the time between rounds and any tie-break."),
        Column("retreats", "Times that a brain moved back."),
        Column("blocked_retreats", "Times that a brain could not retreat in full, so the others advanced."),
        Column("steals", "Cards that others took from the active player in a sequence."),
        Column("unanswered", "Cards that nobody took, outside relays and tie-breaks."),
        Column(
            "gained",
            "Spaces that all brains together moved forward in a challenge.",
            labels=_challenge_labels,
            max_labels=MAX_CHALLENGES,
        ),
        Column("advanced", "Spaces that a seat's brain moved forward.", per_seat=True),
    ),
    noted_cards=events.noted_cards,
    charts=(
        Averages(("gained",), "Spaces gained by challenge, all seats together", "spaces"),
        Averages(("advanced",), "Spaces gained by seat", "spaces"),
        Distribution("seconds", "Playing time", "minutes", scale=1 / 60),
    ),
    audit=audit,
    default_agent="eager",
    ladder=("random", "eager", "tactical"),
    strategies=("eager", "patient", "tactical", "eager:relay=sit"),
    unwanted=("tactical", "eager:relay=sit"),
    fixes={"seats": _for_the_seats, "unwanted": _against_sitting},
    describe_action=replay.describe_action,
    describe_state=replay.describe_state,
    draw_state=replay.draw_state,
    real_time=True,
)
