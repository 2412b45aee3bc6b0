"""Clues to hidden cards. A guess must fit them, leave out nothing that does, and depend on no more."""

import itertools
import random
from collections import Counter, defaultdict

import pytest

from sim.authoring.trial import restored
from sim.engine.engine import Mode
from tests.boards.scripts import Table, write
from tests.helpers import extended

CARDS = "name,suit,rank\n" + "".join(
    f"{suit}{rank},{suit},{rank}\n" for suit in "HS" for rank in (1, 2, 3, 4)
)
ZONES = """
deck = Zone(seen_by="nobody")
hand = Zone(per_player=True, seen_by="owner")
fan = Zone(per_player=True, seen_by="others")
table = Zone()
mark = Counter(per_player=True, seen_by="others", high=3)
"""
DEALT = "game.box.move_to(game.deck)\ngame.deck.shuffle()\n"


def guessed(table, seat, label, owner, count=300):
    hands = table.guesses(seat, lambda: table.cards(label, owner), count)
    return Counter(tuple(own.partition(" ")[0] for own in hand) for hand in hands)


@pytest.mark.parametrize("mode", [Mode.PYTHON, extended(Mode.CHECKED)])
def test_all_hands_that_fit_the_clues_are_guessed_about_equally_often(mode, tmp_path):
    body = DEALT + 'me.fan.draw(game.deck, 3)\nme.tell(me.fan, suit="H")\nme.tell(me.fan, rank=(1, 2))'
    table = Table(write(tmp_path, ZONES, body, CARDS), mode=mode)
    names = [f"{suit}{rank}" for suit in "HS" for rank in "1234"]
    for game in range(3):
        real = [own[:2] for own in table.begin(game).cards("fan", 0)]
        fitting = {
            hand
            for hand in itertools.permutations(names, 3)
            if all(
                (own[0], own[1] in "12") == (true[0], true[1] in "12")
                for own, true in zip(hand, real, strict=True)
            )
        }
        found = guessed(table, 0, "fan", 0, 100 * len(fitting))
        assert found.keys() == fitting and min(found.values()) > 65


@pytest.mark.parametrize(
    ("then", "seat", "hearts"),
    [
        ('game.tell(rival.hand, suit="H")', 0, {0}),
        ('rival.tell(rival.hand, suit="H")', 0, {0, 1, 2}),
        ('game.tell(rival.hand, suit="H")\nrival.hand.draw(game.deck)', 0, {0, 1}),
        (
            'game.tell(rival.hand, suit="H")\nrival.hand.draw(game.deck)\n'
            'rival.hand["S1"].move_to(game.table)',
            0,
            {0, 1},
        ),
        (
            'game.tell(rival.hand, suit="H")\nrival.hand.move_to(game.deck)\ngame.deck.shuffle()\n'
            "rival.hand.draw(game.deck, 2)",
            0,
            {0, 1, 2},
        ),
    ],
)
def test_a_hand_without_hearts(then, seat, hearts, tmp_path):
    """The first game in which the rival is dealt S1 and another spade."""
    body = (
        DEALT + 'rival.hand.draw(game.deck, 2)\nif "S1" not in rival.hand or rival.hand.count(suit="H"):\n'
        "    return\n" + then
    )
    table = Table(write(tmp_path, ZONES, body, CARDS))
    next(game for game in itertools.count() if not table.begin(game).simulator.state.ending)
    assert {sum(card[0] == "H" for card in hand) for hand in guessed(table, seat, "hand", 1)} == hearts


STEPS = [
    'game.tell(rival.hand, suit="H")',
    "me.tell(rival.hand, rank=(1, 2))",
    'me.tell(me.fan, suit="S")',
    "rival.tell(me.fan, rank=3)",
    "rival.tell(game.deck[-1:], rank=(2, 4))",
    "rival.hand.draw_up_to(game.deck, 1)",
    "game.table.draw_up_to(rival.hand, 1)",
    "me.fan.draw_up_to(rival.hand, 1)",
    "game.table.draw_up_to(me.fan, 1)",
    "me.fan.shuffle()",
    "game.deck.draw_up_to(rival.hand, 1); game.deck.shuffle()",
]


@pytest.mark.parametrize("seed", [*range(6), *map(extended, range(6, 60))])
def test_a_guess_depends_only_on_what_the_seat_was_told_and_the_truth_is_among_the_guesses(seed, tmp_path):
    steps = random.Random(seed).choices(STEPS, k=6)
    body = DEALT + "\n".join(
        ["rival.hand.draw(game.deck, 2)", "me.fan.draw(game.deck, 2)", STEPS[seed % 3], *steps]
    )
    path = write(tmp_path, ZONES, body, "name,suit,rank\nH1,H,1\nH3,H,3\nS2,S,2\nS3,S,3\nS4,S,4\n")
    table, guesses, truths = Table(path), defaultdict(set), {}
    simulator = table.simulator
    for game in range(150):
        table.begin(game)
        told, real = str(table.scene(0).view()), table.cards("hand", 1)
        truths[game] = told, [own[:2] for own in real]
        with restored(simulator):
            simulator.resample(0, 1)
            scene = table.scene()
            guesses[told].add(str([scene.names_in(number) for number, _ in scene.zones()]))
    assert max(Counter(told for told, _ in truths.values()).values()) > 1
    assert all(len(own) == 1 for own in guesses.values()), steps
    for game in range(3):
        assert tuple(truths[game][1]) in guessed(table.begin(game), 0, "hand", 1, 60), steps


def test_a_blind_choice_shows_only_the_clues(tmp_path):
    body = (
        DEALT + 'me.fan.draw(game.deck, 2)\nme.tell(me.fan, suit="H")\nme.choose("play", '
        "me.fan).move_to(game.table)"
    )
    table = Table(write(tmp_path, ZONES, body, CARDS))
    real = [own[:2] for own in table.cards("fan", 0)]
    assert (
        table.scene(0).options() == [f"a card ({own[0]})" for own in real]
        and table.scene(1).options() == real
    )
    table.simulator.advance(1)
    assert table.cards("table") == real[1:]


def test_an_agent_reckons_with_the_clues_and_with_what_it_sees(tmp_path):
    agent = """
    def choose(game, player, decision):
        return round(60 * player.chance(player.fan[0], rank=1))

    ODDS = ScriptAgent(name="odds", choose=choose)
    """
    body = (
        DEALT + 'me.fan.draw(game.deck)\nrival.fan.draw(game.deck, 2)\nme.tell(me.fan, suit="H")\n'
        'me.choose("odds", range(61))'
    )
    table = Table(write(tmp_path, ZONES, body, CARDS, more=agent), agents="odds")
    for game in range(12):
        suit, seen = table.begin(game).cards("fan", 0)[0][0], table.cards("fan", 1)
        left = [f"{suit}{rank}" for rank in "1234" if f"{suit}{rank}" not in seen]
        assert table.simulator.decide() == 60 * (f"{suit}1" in left) // len(left)


def test_a_counter_that_only_the_others_see(tmp_path):
    table = Table(write(tmp_path, ZONES, "me.mark, rival.mark = 1, 2", CARDS))
    marks = set(table.guesses(0, lambda: (table["mark", 0], table["mark", 1]), 40))
    assert marks == {(own, 2) for own in range(4)}
