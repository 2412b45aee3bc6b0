"""Crystallized: lay cards so that colours meet, and be left with the fewest crystals.

docs/games/crystallized.md says how we read the rules. Each rule has its function:

    set-up                       dealing.setup
    where a card may lie         tableau.where_a_card_may_lie, geometry.touches
    a turn, and a pass           legality.legal_actions, turns.apply
    play 1: colours must agree   legality.where_colours_agree
    play 2: matching faces       legality.where_faces_match
    play 3: crystals and spaces  legality.most_matches, legality.where_too_many_match
    play 4: giving up crystals   turns.place_crystals, legality.allowed_receivers, turns.give_extra_crystals
    play 5: drawing a card       turns.refill_hand
    an exchange                  legality.allowed_exchanges, turns.exchange_cards
    the end                      ending.board_is_full, ending.has_stalled, ending.winners
    house rules                  ending.house_rule_ends_it, turns.end_turn
    the tie-break                ending.break_tie, ending.last_to_add, ending.break_match_tie
    the longer game              ending.end_game, ending.start_next_game, ending.next_starter

The bit work beneath them is in spot_sets.py (sets of spots), actions.py (action numbers) and cards.py.
"""

from collections.abc import Iterator

import numpy as np

from sim.games.crystallized import (
    audit,
    clicking,
    dealing,
    ending,
    inputs,
    legality,
    parameters,
    replay,
    tableau,
    turns,
)
from sim.games.crystallized.cards import COLOUR_NAMES, MAX_COLOURS, noted_cards
from sim.kit import Column, Game, Players, Values, WinChance


def _colour_labels(values: Values) -> dict[str, str]:
    return {name: name for name in COLOUR_NAMES[1 : values["colours"] + 1]}


COLUMNS = (
    Column(
        "start", "Crystals dealt.", np.int16, per_seat=True, labels=_colour_labels, max_labels=MAX_COLOURS
    ),
    Column("unevenness", "Starting crystals of the commonest colour beyond an even share.", np.int16, True),
    Column("placed", "Crystals added to the board.", np.int16, per_seat=True),
    Column("passed", "Extra crystals given to other players.", np.int16, per_seat=True),
    Column("received", "Extra crystals taken from other players.", np.int16, per_seat=True),
    Column("exchanges", "Turns spent exchanging cards."),
    Column("tie_break_decided", "Whether the tie-break picked the winner.", np.bool_),
)


_TIE_BREAKS = ("later_seat", "shared", "last_to_add")
_MATCH_TIE_BREAKS = ("shared", "last_game", "last_to_add")


def against_stalls(values: Values) -> Iterator[Values]:
    """Those that change only a game which is stuck come before those that change every game."""
    yield from ({"quiet_rounds": rounds} for rounds in (3, 2))
    yield {"last_card_ends": True}
    yield from ({"spaces_left": spaces} for spaces in (1, 3))
    yield {"start_moves_on": True}


def for_the_seats(values: Values) -> Iterator[Values]:
    """The smallest first."""
    if not values["start_moves_on"]:
        yield {"start_moves_on": True}
    if values["match_games"] == 1:
        rule, tie_breaks = "tie_break", _TIE_BREAKS
    else:
        rule, tie_breaks = "match_tie_break", _MATCH_TIE_BREAKS
    yield from ({rule: tie_break} for tie_break in tie_breaks if tie_break != values[rule])
    *earlier, last = values["start_crystals"]
    if last:
        yield {"start_crystals": [*earlier, last - 1]}
    if values["split"] != "even":
        yield {"split": "even"}
    yield from _matches(values)


def _matches(values: Values) -> Iterator[Values]:
    """Matches with the starter rotating, from two games to one for each seat, under each tie-break."""
    for games in range(2, values["players"] + 1):
        if (games, "rotates") != (values["match_games"], values["match_starter"]):
            match = {"match_games": games, "match_starter": "rotates"}
            yield match
            for tie_break in _MATCH_TIE_BREAKS:
                if tie_break != values["match_tie_break"]:
                    yield {**match, "match_tie_break": tie_break}


GAME = Game(
    name="crystallized",
    about="Lay three-faced cards so that colours meet, and be left with the fewest crystals.",
    players=Players(2, parameters.MAX_PLAYERS),
    parameters=parameters.PARAMETERS,
    state={**turns.FIELDS, **dealing.FIELDS, **tableau.FIELDS},
    tables=parameters.TABLES,
    prepare=parameters.prepare,
    setup=dealing.setup,
    legal_actions=legality.legal_actions,
    max_actions=legality.MAX_ACTIONS,
    random_action=legality.random_action,
    apply=turns.apply,
    resample=dealing.resample,
    observe=dealing.observe,
    winners=ending.winners,
    inputs=inputs.INPUTS,
    see_state=inputs.see_state,
    see_action=inputs.see_action,
    endings=ending.Ending,
    max_length=parameters.max_length,
    length_unit="turns",
    counts_length=True,
    score_unit="crystals left",
    lowest_wins=True,
    columns=COLUMNS,
    charts=(
        WinChance(
            "unevenness",
            "Win chance by how uneven the starting crystals were",
            "crystals of the commonest colour beyond an even share",
        ),
    ),
    noted_cards=noted_cards,
    audit=audit.audit,
    default_agent="greedy",
    ladder=("random", "greedy", "planner"),
    strategies=("random", "greedy", "planner", "planner:exchanging=0"),
    fixes={"stalls": against_stalls, "seats": for_the_seats},
    describe_action=replay.describe_action,
    describe_state=replay.describe_state,
    draw_state=replay.draw_state,
    clicks=clicking.clicks,
)
