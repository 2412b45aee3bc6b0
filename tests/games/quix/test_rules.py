"""The board, the piles, the end of the game, and the rulebook's worked examples."""

import math

import numpy as np
import pytest

from sim.engine.engine import Mode
from sim.games.quix import GAME, play, real_time, relay
from sim.games.quix.cards import categories_of, letters_of
from sim.games.quix.challenges import deck_of
from sim.games.quix.tactics import Tactic
from sim.kernel.interpreted import bytes_of, snapshot
from sim.kit import STALLED
from tests.games.quix import helpers
from tests.games.quix.helpers import CHALLENGE_COLUMNS, csv_file, simulator
from tests.helpers import stream

NEVER = math.inf
MUTE = "average:vocabulary=0"


def begun(rules, number=0, **line_up):
    game = simulator(rules, Mode.PYTHON, **line_up)
    game.begin(number)
    return game


def play_round(game):
    """Calls the rules directly, so that a test can script the players' thoughts."""
    length, rng = game.state.length, stream(0)
    while game.state.length == length:
        play.apply(game.state, game.rules, game.decide(), rng)
    return list(game.state.score[: game.rules.players])


def rounds(game):
    """Plays to the end, and yields the states before and after each round."""
    while not game.state.ending:
        before = snapshot(game.state)
        while game.state.length == before.length:
            game.advance(game.decide())
        yield before, game.state


def test_the_so_no_palpite_example(monkeypatch):
    game = begun({"board_pattern": ["Só no Palpite"]})
    # Seat 3 is purple. It would be first on the last card too, had it another brain.
    thoughts = {0: iter([1, NEVER, 6, 3]), 2: iter([5, NEVER, 1, 0])}
    monkeypatch.setattr(
        real_time, "thinking", lambda _, __, seat, *___: next(thoughts[seat]) if seat in thoughts else NEVER
    )
    assert play_round(game) == [2, 0, 1, 0]
    assert [game.state.cards[card].taken_by for card in range(4)] == [0, -1, 2, 0]
    assert (game.state.steals, game.state.unanswered) == (1, 1)


def test_the_batata_quente_example(monkeypatch):
    game = begun({"board_pattern": ["Batata Quente"]})
    searches = iter([2, 4, 6, 8, NEVER])
    monkeypatch.setattr(relay, "search_time", lambda *_: next(searches))
    monkeypatch.setattr(relay, "is_unsaid", lambda *_: True)
    assert play_round(game) == [0, 1, 1, 1]
    assert game.state.answers == 4


def test_the_danca_das_cadeiras_example(monkeypatch):
    game = begun({"board_pattern": ["Dança das Cadeiras"], "head_start": 3})
    monkeypatch.setattr(real_time, "thinking", lambda _, __, seat, *___: 3.5 if seat == 2 else 0.5)
    assert play_round(game) == [3, 3, 2, 3]
    assert len({game.state.cards[card].letter for card in range(game.state.card_count)}) == 3


def test_a_word_that_was_said_is_gone():
    rules = {"board_pattern": ["batata_quente"], "categories": csv_file("category,words", "few,6")}
    game = begun(rules, skills="average:vocabulary=1:recall_time=0.1")
    assert play_round(game) == [1, 1, 0, 1]
    assert game.state.answers == 6


@pytest.mark.parametrize(
    ("challenge", "start", "end", "retreats", "blocked"),
    [
        ("relay,0,1,0,1,,,", [2, 0, 5], [1, 0, 5], 1, 0),
        ("relay,0,1,0,1,,,", [0, 0, 5], [0, 1, 6], 0, 1),
        ("relay,0,1,0,3,,,", [1, 0, 5], [0, 2, 7], 1, 1),
        ("race,2,1,0,1,yes,,", [0, 0, 5], [1, 1, 6], 1, 2),
    ],
)
def test_others_advance_by_the_spaces_not_retreated(challenge, start, end, retreats, blocked):
    rules = {"challenges": csv_file(CHALLENGE_COLUMNS, f"only,{challenge}"), "head_start": start}
    row = helpers.play(1, {**rules, "max_rounds": 1}, players=3, skills=MUTE)[0]
    assert (list(row["score"][:3]), row["retreats"], row["blocked_retreats"]) == (end, retreats, blocked)


def test_those_who_arrive_together_battle_and_nobody_else():
    rules = {"board_pattern": ["batata_quente"], "head_start": [28, 28, 28, 0]}
    rows = helpers.play(2_000, rules, skills=f"{MUTE},child,expert,expert")
    assert set(rows["ending"]) == {play.Ending.TIE_BREAK}
    assert set(rows["length"]) == {1}
    assert set(rows["winners"]) == {0b010, 0b100}
    assert np.mean(rows["winners"] == 0b100) > 0.6


def test_tied_players_without_words_share_the_win():
    rows = helpers.play(1, {"board_pattern": ["batata_quente"], "board_spaces": 2}, skills=MUTE)
    assert rows["winners"][0] == 0b1110


def test_a_stalled_game_goes_to_the_leader():
    rules = {"board_pattern": ["batalha_mental"], "head_start": [0, 0, 4, 1], "max_rounds": 7}
    row = helpers.play(1, rules, skills=MUTE)[0]
    assert (row["ending"], row["length"], row["winners"], row["seconds"]) == (STALLED, 7, 0b100, 7 * 50)


def test_equal_turns_plays_on_to_the_end_of_the_table():
    rules = {"mode": "extravaganza", "board_spaces": 8}
    at_once = helpers.play(500, rules, players=3)
    equal = helpers.play(500, {**rules, "finish": "equal_turns"}, players=3)
    assert np.array_equal(equal["length"], -(-at_once["length"] // 3) * 3)
    assert np.all(equal["score"][at_once["score"] == 7] == 7)


@pytest.mark.parametrize("pattern", ["repeating", "shuffled"])
def test_the_active_player_s_space_names_the_challenge(pattern):
    game = begun({"board_pattern": pattern})
    names = [deck_of(game.rules.values)[index].name for index in game.state.board[:30]]
    in_order = (["Só no Palpite", "Batalha Mental", "Batata Quente", "Furacão Cerebral"] * 8)[:30]
    assert sorted(names) == sorted(in_order)
    assert (names == in_order) == (pattern == "repeating")
    for before, after in rounds(game):
        assert before.active == before.length % 4
        assert after.played == before.board[before.score[before.active]]


@pytest.mark.parametrize(("players", "hard_cards"), [(2, False), (8, False), (5, True)])
def test_every_card_comes_once_before_any_comes_again(players, hard_cards):
    game = begun({"mode": "extravaganza", "hard_cards": hard_cards}, players=players, agents="random")
    values = game.rules.values
    box = {
        "letter": [i for i, card in enumerate(letters_of(values)) if hard_cards or not card.hard],
        "category": [i for i, card in enumerate(categories_of(values)) if hard_cards or not card.hard],
        "challenge": list(range(10)),
    }
    assert [len(cards) for cards in box.values()] == ([26, 64, 10] if hard_cards else [19, 44, 10])
    face_down = {kind: set(cards) for kind, cards in box.items()}
    for _, state in rounds(game):
        challenge = game.rules.deck[state.played]
        drawn = {"challenge": {state.played}}
        for kind, count in (("letter", challenge.letters), ("category", challenge.categories)):
            drawn[kind] = {getattr(state.cards[i], kind) for i in range(state.card_count) if count}
            assert len(drawn[kind]) == count
        for kind, cards in drawn.items():
            pile = getattr(state, f"{kind}_pile")
            assert sorted(pile.cards[: pile.size]) == box[kind]
            if len(cards) > len(face_down[kind]):
                assert cards > face_down[kind]
                face_down[kind] = set(box[kind])
            assert cards <= face_down[kind]
            face_down[kind] -= cards
    assert game.state.length > 20


def test_the_columns_account_for_every_space():
    rows = helpers.play(2_000, {"mode": "extravaganza", "head_start": [0, 1, 2, 3]})
    assert np.array_equal(rows["gained"].sum(axis=1), rows["advanced"].sum(axis=1))
    # Every retreat on the standard cards is of one space.
    assert np.array_equal(rows["score"].sum(axis=1), 6 + rows["advanced"].sum(axis=1) - rows["retreats"])
    assert np.all(rows["score"].max(axis=1) == 29)


def test_resampling_leaves_no_trace_of_what_was_hidden():
    game = begun({"mode": "extravaganza", "board_spaces": 8}, agents="random")
    redrawn_tactics = 0
    while not game.state.ending:
        real, seat = snapshot(game.state), game.state.seat
        game.resample(seat, 1)
        first = snapshot(game.state)
        game.resample(seat, 2)
        assert bytes_of(game.state).tobytes() != bytes_of(first).tobytes()
        game.resample(seat, 1)
        assert bytes_of(game.state).tobytes() == bytes_of(first).tobytes()

        redrawn_tactics += list(first.tactic) != list(real.tactic)
        # Paces are drawn when the first round is played.
        kept = [other == seat or real.length == 0 for other in range(4)]
        assert [first.pace[other] == real.pace[other] for other in range(4)] == kept
        for name in ("letter_pile", "category_pile", "challenge_pile"):
            old, new = getattr(real, name), getattr(first, name)
            assert list(old.cards[: old.drawn]) == list(new.cards[: new.drawn])
            assert sorted(old.cards) == sorted(new.cards)
        bytes_of(game.state)[:] = bytes_of(real)
        game.advance(game.decide())
    assert redrawn_tactics


def test_only_seats_with_a_choice_are_asked():
    game = begun({"board_pattern": ["batalha_mental"]})
    assert game.legal_actions() == [Tactic.START_TIMER]
    game.advance(Tactic.START_TIMER)
    assert (game.state.length, game.state.seat) == (1, 1)


def test_replays_mark_every_stand_in():
    game = begun({"mode": "extravaganza", "board_spaces": 12}, agents="random")
    texts = []
    while not game.state.ending:
        before, action = snapshot(game.state), game.decide()
        game.advance(action)
        texts.append(GAME.describe_action(before, game.state, game.rules, action))
        texts.append(GAME.describe_state(game.state, game.rules))
        texts.append(
            " ".join(getattr(shape, "text", "") for shape in GAME.draw_state(game.state, game.rules))
        )
    story = "\n".join(texts)
    for challenge in deck_of(game.rules.values):
        assert story.count(challenge.name) > 0
        assert story.count(f"{challenge.name} (stand-in)") == story.count(challenge.name) * challenge.stand_in
