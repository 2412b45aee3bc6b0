"""A card that is turned up is held against its kind, and against its own printed number."""

from pathlib import Path

import pytest

from sim.analysis.estimates import around
from sim.report.cards.sentences import remark
from sim.studies.cards.subjects import Subject
from tests.cards.test_verdicts import figures, judgements

EVENTS = """
from sim.kit import Script, Whole, Zone

class Components:
    deck = Zone(seen_by="nobody")
    shown = Zone()

def play(game):
    game.box.move_to(game.deck)
    game.deck.shuffle()
    for player in game.turns():
        if player.seat == 0:
            if not game.deck:
                break
            event = game.shown.draw(game.deck)
            lucky = game.players[game.roll(2) - 1]
            lucky.score += event.pays
            if event.name == "Windfall":
                lucky.score += 9
        player.score += game.roll(game.rules.die) + player.choose("boast", range(1))

GAME = Script(
    name="events", cards="events.csv", components=Components, play=play,
    parameters=[Whole("die", 1, low=1, high=100)],
)
"""


def write_events(*rows):
    Path("events.csv").write_text("\n".join(["name,pays", *rows]))
    Path("events.py").write_text(EVENTS)
    return "events.py"


def test_events_that_pay_what_they_say_are_fine_beside_two_that_do_not_fit(judged):
    game = write_events("Mite,1", "Alms,1", "Tip,1", "Wage,2", "Prize,3", "Hoard,10", "Windfall,2")
    rows = judged(game, "random", 800, 1, jit=False)
    assert {name for name, row in rows.items() if row.verdict != "fine"} == {"Hoard", "Windfall"}
    assert rows["Hoard"].verdict == rows["Windfall"].verdict == "strong"
    assert "its printed number" in remark(rows["Mite"])


@pytest.mark.parametrize(
    ("numbers", "swings", "copies", "flags"),
    [
        ([1, 2, 3], [1.3, 2.3, 3.3], 1, {}),
        ([-1, 2, -3, 4, 5], [1, 2, 3, 4, 5], 1, {}),
        ([1, 2], [1.3, 2.3], 18, {}),
        ([2, 6], [2, 6], 1, {1: "strong"}),
        ([1, 10], [1, 10], 18, {1: "strong"}),
        ([1, 2, 3], [1.3, 2.3, 10], 1, {2: "strong"}),
        ([1, 2, 3, 9, 10], [1, 2, 3, 9, 10], 1, {3: "strong", 4: "strong"}),
        ([0, 1, 2, 3, 4], [0, 1, 2, 3, 4], 1, {0: "weak"}),
        # This number has nothing to do with the swing.
        ([1, 2, 3, 4], [2, 2, 2.1, 3.2], 1, {3: "strong"}),
    ],
)
def test_a_number_excuses_only_the_swing_that_it_explains_within_its_kinds_run(
    numbers, swings, copies, flags
):
    subjects = [
        Subject((str(own),), (), "turn-up", numbers={"pays": own} if own else {}, copies=copies)
        for own in numbers
    ]
    found = judgements(subjects, [figures(around(swing, 0.01)) for swing in swings])
    assert {place: own.verdict for place, own in found.items() if own.verdict != "fine"} == flags
