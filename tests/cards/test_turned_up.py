"""A card that is turned up is held against its kind, and against its own printed number."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from sim.analysis.estimates import around
from sim.report.cards.sentences import remark
from sim.studies.cards.duds import after_blanks
from sim.studies.cards.standards import Profile
from sim.studies.cards.subjects import Subject
from sim.studies.cards.verdicts import Judge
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
            elif event.name == "Eclipse" and lucky.score < 0:
                lucky.score = 0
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
    game = write_events("Mite,1", "Alms,1", "Wage,2", "Prize,3", "Hoard,10", "Windfall,2", "Eclipse,1")
    rows = judged(game, "random", 800, 1, jit=False)
    assert {name for name, row in rows.items() if row.verdict != "fine"} == {"Hoard", "Windfall"}
    assert rows["Hoard"].verdict == rows["Windfall"].verdict == "strong"
    assert "its printed number" in remark(rows["Mite"])


def test_an_event_that_does_nothing_is_not_fine_where_much_else_scores(judged):
    game = write_events("Calm,0", "Eclipse,0", "Mite,1", "Wage,2", "Prize,3", "Windfall,0")
    rows = judged(game, "random", 1_200, 1, {"die": 60}, jit=False)
    open_ones = {name: row.reason for name, row in rows.items() if row.verdict != "fine"}
    assert open_ones == {"Calm": "like a blank", "Eclipse": "like a blank"}


def test_where_no_blank_can_be_tried_only_a_swing_above_the_least_shows_an_effect():
    measured = [figures(around(swing, 0.1)) for swing in (6.0, 6.5, 7.0)]
    subjects = [Subject((name,), (), "turn-up") for name in "ABC"]
    trials = SimpleNamespace(judgements=judgements(subjects, measured), figures=measured)
    judge = Judge(subjects, [Profile(range(3), ())] * 3, 0.05)
    assert [after_blanks(own, None, trials, judge).verdict for own in range(3)] == [
        "undecided",
        "fine",
        "fine",
    ]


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
