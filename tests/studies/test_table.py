"""People and agents at one table: what each viewer is given, and that the games are those of a run."""

import json
from dataclasses import fields, is_dataclass
from enum import IntEnum

import numpy as np
import pytest

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.errors import InputError
from sim.kit import Game, Label, below
from sim.loading.variants import make_variant
from sim.model.happenings import Acted, Chose, Moved
from sim.model.views import ONLOOKER, Card, ZoneName
from sim.studies.replay import play_through
from sim.studies.table import GameTable
from tests.script.tables import DEALT, write_script

# Each has two cards, and shows one. The other is never shown.
SHOW_ONE = DEALT + 'for own in game.players:\n    own.choose("show", own.hand).move_to(game.row)'


def table_of(game, people, seed=1, **setting):
    table = GameTable(make_variant(game, **setting), seed, people, mode=Mode.PYTHON)
    table.let_agents_play()
    return table


def as_json(data):
    """A view or happenings as dicts and lists. Each dict has its class's name under "type"."""
    if is_dataclass(data):
        own = {field.name: as_json(getattr(data, field.name)) for field in fields(data)}
        return {"type": type(data).__name__, **own}
    if isinstance(data, list | tuple):
        return [as_json(item) for item in data]
    # A game's own picture may hold numpy's numbers and arrays.
    return data.tolist() if hasattr(data, "tolist") else data


def choices_of(table):
    return [move for move in table.moves if move.seat in table.people]


def sent_to(table, viewer):
    return json.dumps(as_json([table.view(viewer), table.happenings(viewer)]))


def hand_of(table, seat, viewer=ONLOOKER):
    zones = table.view(viewer).areas[1 + seat].zones
    return [card.name for zone in zones if zone.name.label == "hand" for card in zone.cards]


def take_first(table):
    seat = table.person_to_move
    table.take(seat, table.view(seat).decision.options[0].action)
    table.let_agents_play()


def test_two_people_see_their_own_cards_and_never_the_others(tmp_path):
    table = table_of(write_script(tmp_path, SHOW_ONE), [0, 1])
    # All cards are seen to leave the box, before they are shuffled.
    first = next(n for n, happening in enumerate(table.happenings(0)) if not isinstance(happening, Moved))
    for _ in range(3):
        for own, other in ((0, 1), (1, 0)):
            sent = json.dumps(as_json([table.view(own), table.happenings(own, since=first)]))
            assert hand_of(table, own, viewer=own) == hand_of(table, own) != []
            assert set(hand_of(table, other, viewer=own)) == {None}
            assert not any(f'"{name}"' in sent for name in hand_of(table, other))
            assert (table.view(own).decision is not None) == (table.person_to_move == own)
        if not table.is_over:
            take_first(table)
    shown = [happening for happening in table.happenings(0) if isinstance(happening, Chose)]
    assert [choice.seat for choice in shown if choice.decision == "show" and choice.value.name] == [0, 1, 2]
    assert table.view(0).outcome == table.view(ONLOOKER).outcome is not None


def test_an_option_says_where_its_card_lies(tmp_path):
    table = table_of(write_script(tmp_path, SHOW_ONE), [0])
    options = table.view(0).decision.options
    assert [(option.value, option.zone, option.index) for option in options] == [
        (Card(name), ZoneName("hand", 0), index) for index, name in enumerate(hand_of(table, 0))
    ]


def test_a_view_is_the_same_whatever_lies_hidden():
    table = table_of("love_letter", [0, 1, 2], rules={"players": 3})
    for step in range(8):
        truth = table._game.saved()
        for seat in range(3):
            view = table.view(seat)
            table._game.resample(seat, step)
            assert table.view(seat) == view
            table._game.restore(truth)
        take_first(table)


@pytest.mark.parametrize("game", ["love_letter", "crazy_mix", "tic_tac_toe"])
def test_views_and_happenings_survive_json(game):
    table = table_of(game, [0], agents="random")
    take_first(table)
    for viewer in (0, ONLOOKER):
        data = as_json([table.view(viewer), table.happenings(viewer)])
        assert json.loads(json.dumps(data, allow_nan=False)) == data
        assert data[0]["type"] == "View" and data[1]


def test_undo_takes_back_one_persons_choice_and_restores_the_agents_luck():
    table = table_of("pig", [0, 1], rules={"players": 3}, agents="random")
    assert not table.undo(0)
    seen = []
    while len(choices_of(table)) < 30:
        seen.append(sent_to(table, ONLOOKER))
        take_first(table)
    end, choices = sent_to(table, ONLOOKER), choices_of(table)
    other = 1 - choices[-1][0]
    assert table.undo(other)
    kept = len(choices_of(table))
    assert [seat for seat, _ in choices[kept:]].count(other) == 1
    assert (table.person_to_move, sent_to(table, ONLOOKER)) == (other, seen[kept])
    while len(choices_of(table)) < 30:
        take_first(table)
    assert sent_to(table, ONLOOKER) == end


def test_a_choice_out_of_turn_or_not_on_offer_changes_nothing():
    table = table_of("tic_tac_toe", [0, 1])
    table.take(0, 4)
    before = sent_to(table, ONLOOKER)
    for seat, action, words in ((0, 0, "no choice to make"), (1, 4, "not one of seat 2’s options")):
        with pytest.raises(InputError, match=words):
            table.take(seat, action)
    assert sent_to(table, ONLOOKER) == before


def test_a_person_who_chooses_as_the_agent_did_gets_the_runs_game():
    variant = make_variant("leduc_poker", agents="random")
    for number in range(5):
        run, table = (
            Simulator(variant, 7, Mode.PYTHON),
            GameTable(variant, 7, [1], number=number, mode=Mode.PYTHON),
        )
        for action in list(run.follow(number))[1:]:
            if table.person_to_move is None:
                table.let_agent_move()
            else:
                table.take(1, action)
        assert table.view(1).outcome.scores == tuple(run.state.score[:2].tolist())


def test_a_replay_finds_a_card_by_its_name_and_not_by_words(tmp_path):
    body = DEALT + 'left.choose("A", ["keep", "B"])\nme.choose("pick", ["B", "C"])'
    played = play_through(
        make_variant(write_script(tmp_path, body), agents="prefers:order=[B]"), 1, 0, Mode.PYTHON
    )
    assert played.frames_with(["B"], chosen_by=0) == (2,)
    assert played.frames_with(["B"]) == (0, 1, 2)
    assert played.frames_with(["A"]) == (0,)


# A game written by hand. Each seat in turn shows its number, or lays it face down.
SHOW = 0
SMALLEST = 100


def deal(state, rules, rng):
    for seat in range(2):
        state.number[seat] = SMALLEST + below(rng, 8)


def legal_actions(state, rules, actions):
    actions[0], actions[1] = SHOW, state.number[state.seat]
    return 2


def apply(state, rules, action, rng):
    state.is_shown[state.seat] = action == SHOW
    state.ending, state.seat = state.seat, 1


def resample(state, rules, seat, rng):
    if not state.is_shown[1 - seat]:
        state.number[1 - seat] = SMALLEST + below(rng, 8)


def observe(state, rules, seat):
    return {
        "shown": state.is_shown,
        "numbers": [state.number[n] for n in (0, 1) if n == seat or state.is_shown[n]],
    }


def face_down(**declared):
    return Game(
        name="face_down",
        state={"number": (np.int16, 2), "is_shown": (np.int8, 2)},
        setup=deal,
        legal_actions=legal_actions,
        apply=apply,
        resample=resample,
        endings=IntEnum("Ending", ["DONE"]),
        describe_action=lambda before, after, rules, action: (
            f"lays {action} face down" if action else f"shows {after.number[before.seat]}"
        ),
        describe_state=lambda state, rules: f"{state.number[0]} against {state.number[1]}",
        draw_state=lambda state, rules: [Label(9 * n, 0, str(state.number[n])) for n in (0, 1)],
        **declared,
    )


@pytest.mark.parametrize("declared", [{"observe": observe}, {}])
def test_a_game_written_by_hand_keeps_its_secrets(declared):
    table = table_of(face_down(**declared), [0, 1], seed=2)
    first, second = table.state.number.tolist()
    assert first != second
    table.take(0, first)
    assert table.happenings(1) == [Acted(0, "lays ? face down")]
    assert table.happenings(0) == table.happenings(ONLOOKER) == [Acted(0, f"lays {first} face down")]
    assert (table.view(1).words, table.view(1).picture) == (
        f"? against {second}",
        (Label(9, 0, str(second)),),
    )
    assert str(first) not in sent_to(table, 1) and str(second) not in sent_to(table, 0)
    table.take(1, SHOW)
    assert table.happenings(0, since=1) == [Acted(1, f"shows {second}")]
    assert table.view(0).words == f"{first} against {second}"
