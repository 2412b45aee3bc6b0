"""A card that is drawn may be too strong early, though its worth over the whole game is ordinary."""

from dataclasses import replace

import pytest

from sim.analysis.estimates import around
from sim.studies.cards.subjects import Subject
from tests.cards.test_verdicts import figures, judgements
from tests.cards.test_ways import write_game

# A Mine pays in each later round, and costs its upkeep once.
MINES = """
game.box.move_to(game.deck)
game.deck.shuffle()
for player in game.turns():
    if game.length > 6 * len(game.players):
        break
    card = player.kept.draw(game.deck)
    player.score += card.points + game.roll(12) + player.choose("boast", range(1))
    player.score += 4 * player.kept.count(name="Mine")
"""


def test_a_card_that_pays_for_the_rest_of_the_game_is_too_strong_early(judged):
    write_game(MINES, "Mine,-12,4\nCoin,2,12\nGem,2,13\nRing,2,14\n")
    rows = judged("made_up.py", "random", 20_000, 1)
    assert abs(rows["Mine"].worth.value) < 0.04
    assert {row.name: row.reason for row in rows.values() if row.verdict != "fine"} == {"Mine": "early"}
    assert rows["Mine"].verdict == "strong"


@pytest.mark.parametrize(
    ("early", "value_for_price", "verdict"),
    [(0.045, 1.9, "undecided"), (0.07, 1.1, "fine"), (0.02, 1.9, "fine")],
)
def test_a_smaller_early_lead_counts_only_where_the_sheet_agrees(early, value_for_price, verdict):
    measured = [
        replace(figures(around(worth, 0.01)), early_worth=around(own, 0.01))
        for worth, own in ((0.02, early), (0, 0), (0, 0))
    ]
    subjects = [Subject((name,), (), "deal") for name in "ABC"]
    assert judgements(subjects, measured, value_for_price=value_for_price)[0].verdict == verdict


@pytest.mark.extended
@pytest.mark.parametrize(("cost", "verdict"), [(3, "undecided"), (6, "fine")])
def test_the_gilded_ogre_is_not_fine_at_half_its_cost(judged, cost, verdict):
    rows = judged("skirmish", "tempo", 60_000, 1, {"cards.Gilded Ogre.cost": cost})
    assert rows["Gilded Ogre"].verdict == verdict
    assert sum(row.verdict == "fine" for row in rows.values()) >= 32
