"""No pair is named in a game whose points only add up, and a pair with a bonus is."""

from pathlib import Path

import pytest

import sim
from sim.loading.variants import make_variant
from sim.runs.compute import open_compute
from sim.studies.cards.combos import combos
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step
from tests.helpers import extended
from tests.plans.test_pairing import EMBERS

KEEP = Path(__file__).parent / "keep.py"
# One script serves every case, so that it is compiled once.
SCRIPT = """
from sim.kit import Players, Script, ScriptAgent, Whole, Zone

USUAL = {"rounds": 1, "offered": 3, "picks": 1, "is_dealt": 0, "sides": 6, "bonus": 0}
RULES = [Whole(name, usual, "A rule.", low=0, high=20) for name, usual in USUAL.items()]

class Components:
    deck = Zone(per_player=True, seen_by="nobody")
    offer = Zone(per_player=True, seen_by="owner")
    kept = Zone(per_player=True, seen_by="owner")
    spent = Zone(per_player=True, seen_by="owner")

def play(game):
    for player in game.players:
        for row in game.cards:
            game.box[row].move_to(player.deck)
        player.deck.shuffle()
        if game.rules.is_dealt:
            player.kept.draw(player.deck, game.rules.rounds)
            continue
        for _ in range(game.rules.rounds):
            player.offer.draw(player.deck, game.rules.offered)
            for _ in range(game.rules.picks):
                player.choose("keep", player.offer).move_to(player.kept)
            player.offer.move_to(player.spent)
    for player in game.players:
        player.score = player.kept.sum("points") + game.roll(game.rules.sides) + game.roll(game.rules.sides)
        if player.kept.where(name="Ash") and player.kept.where(name="Birch"):
            player.score += game.rules.bonus

def best(game, player, decision):
    return max(decision.cards, key=lambda card: card.points)

BEST = ScriptAgent(name="best", choose=best)
GAME = Script(
    name="adding", cards="cards.csv", components=Components, play=play, parameters=RULES,
    players=Players(2, 4),
)
"""


def pairs_in(points, players=2, **rules):
    rows = [f"{name},{own},{players}" for name, own in zip(("Ash", "Birch", *"CDEFGH"), points, strict=True)]
    Path("cards.csv").write_text("\n".join(["name,points,copies", *rows]))
    Path("adding.py").write_text(SCRIPT)
    decision = None if rules.get("is_dealt") else "keep"
    found = sim.cards(
        "adding.py", agents="best", players=players, rules=rules, decision=decision, games=60_000, seed=1
    )
    return [sorted(pair["cards"]) for pair in found.summary()["pairs"]]


@pytest.mark.extended
def test_cards_that_a_seat_cannot_both_refuse_are_no_pair(no_charts):
    found = sim.cards(KEEP, agents="best", decision="keep", games=100_000, seed=1).summary()
    assert found["pairs"] == []


@pytest.mark.extended
@pytest.mark.parametrize(
    "rules",
    [
        {"offered": 3, "picks": 2, "rounds": 2},
        {"offered": 3, "picks": 3, "rounds": 1},
    ],
)
def test_forced_picks_make_no_pair(no_charts, rules):
    assert pairs_in((10, 8, 3, 2, 2, 1, 1, 0), **rules) == []


@pytest.mark.extended
@pytest.mark.parametrize("rules", [{"rounds": 4, "offered": 2}, {"rounds": 4, "is_dealt": 1}])
def test_two_good_cards_are_no_pair_because_it_takes_both_to_win(no_charts, rules):
    assert pairs_in((6, 6, 0, 0, 0, 0, 0, 0), players=4, **rules) == []


@pytest.mark.parametrize("rules", [extended({"rounds": 4, "offered": 2}), {"rounds": 3, "is_dealt": 1}])
def test_a_pair_with_a_bonus_is_named(no_charts, rules):
    assert pairs_in((2, 2, 3, 3, 2, 2, 2, 2), bonus=10, sides=12, **rules) == [["Ash", "Birch"]]


@pytest.mark.extended
def test_ready_made_decks_show_their_real_pair_and_not_the_cards_that_share_a_good_deck(no_charts):
    assert sim.cards(EMBERS, agents="tempo", games=150_000, seed=1).summary()["pairs"] == []
    with open_compute() as compute:
        step = Step(1, Budget(1_000_000, counts_games=True), compute)
        variant = make_variant(EMBERS, agents="tempo")
        found = combos(variant, range(44), [], step)
    cards = variant.game.card_set(variant.values).cards
    assert [[cards[own].name for own in pair] for pair in found if found[pair]] == [
        ["Grave Bell", "Hatching"]
    ]
