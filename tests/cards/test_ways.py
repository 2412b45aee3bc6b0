"""Which experiment judges a card. Choosing one as a target, or to be rid of it, is not taking it."""

import textwrap
from pathlib import Path

import pytest

from sim.engine.engine import Mode
from sim.experiments.setting import make_setting
from sim.model.texts import text_of
from sim.studies.cards.listing import Columns, list_cards
from sim.studies.cards.subjects import SURVEYED, find_subjects
from sim.studies.cards.survey import random_events
from sim.studies.playing.batch import Batch

KEEP = Path(__file__).parent / "keep.py"
SCRIPT = """
from sim.kit import Script, Zone

class Components:
    middle = Zone()
    deck = Zone(seen_by="nobody")
    hand = Zone(per_player=True)
    passing = Zone(per_player=True)
    pile = Zone(per_player=True, seen_by="nobody")
    kept = Zone(per_player=True)

def give_each_a_set(game):
    for player in game.players:
        for row in game.cards:
            game.box[row].move_to(player.hand)

def play(game):
{}

GAME = Script(name="made_up", cards="cards.csv", components=Components, play=play)
"""
FOR_EACH = "give_each_a_set(game)\nfor player in game.players:\n    player.score += player.choose({}).points"
IN_THE_MIDDLE = "game.box.move_to(game.middle)\nfor player in game.players:\n    {}"
DRAFT = """
game.box.move_to(game.deck)
game.deck.shuffle()
game.deck.deal(game.hand, 4)
for _ in range(3):
    picks = game.choose_together("pick", lambda player: player.hand)
    for player in game.players:
        picks[player].move_to(player.kept)
        player.hand.move_to(player.passing)
    for player in game.players:
        player.passing.move_to(player.next.hand)
"""
HOT_POTATO = """
game.box.move_to(game.deck)
game.deck.shuffle()
game.deck.deal(game.hand, 3)
for _ in range(4):
    for player in game.players:
        player.choose("pick", player.hand).move_to(player.next.hand)
"""


OWN_DECKS = """
give_each_a_set(game)
for player in game.players:
    player.hand.move_to(player.pile)
    player.pile.shuffle()
    while player.pile:
        player.score += player.kept.draw(player.pile).points + player.choose("boast", range(2))
"""


def write_game(rules, cards="Wolf,2,3\nWhelp,1,3\nFly,0,3\n"):
    Path("cards.csv").write_text(f"name,points,copies\n{cards}")
    Path("made_up.py").write_text(SCRIPT.format(textwrap.indent(rules.strip(), "    ")))


def ways_in(rules):
    write_game(rules)
    variant = make_setting("made_up.py", agents="random").variant()
    events = Batch(1, Mode.PYTHON, range(20)).play(variant, SURVEYED).events
    subjects = find_subjects(list_cards(variant, Columns()), events, None)
    return {(own.method, *map(text_of, own.decisions)) for own in subjects}


@pytest.mark.parametrize(
    ("rules", "way"),
    [
        (FOR_EACH.format('"pick", player.next.hand'), (None,)),
        (FOR_EACH.format('"attack with", player.hand'), (None,)),
        (FOR_EACH.format('"card to discard", player.hand'), (None,)),
        (FOR_EACH.format('"play a card", player.hand'), ("choice", "play a card")),
        (FOR_EACH.format('"card", player.hand'), ("choice", "card")),
        (FOR_EACH.format('"card", list(player.hand) + list(player.next.hand)'), (None,)),
        (FOR_EACH.format('"pick", list(player.hand) + list(player.next.hand)'), (None,)),
        (IN_THE_MIDDLE.format('player.score += player.choose("card", game.middle).points'), (None,)),
        (IN_THE_MIDDLE.format('player.score += player.choose("pick target", game.middle).points'), (None,)),
        (IN_THE_MIDDLE.format('player.choose("pick", game.middle).move_to(player.next.hand)'), (None,)),
        (IN_THE_MIDDLE.format('player.score += player.choose("use", game.middle).points'), ("choice", "use")),
        (IN_THE_MIDDLE.format('player.choose("tame", game.middle).move_to(player.hand)'), ("choice", "tame")),
        (DRAFT, ("choice", "pick")),
        (HOT_POTATO, ("deal",)),
    ],
)
def test_a_card_is_judged_only_where_players_get_it_or_use_it(rules, way):
    assert ways_in(rules) == {way}


@pytest.mark.extended
def test_random_games_show_that_a_card_is_played_where_the_players_never_take_it():
    variant, at_random = (make_setting("deck_builder", agents=own).variant() for own in ("money", "random"))
    cards, events = list_cards(variant, Columns()), random_events(variant, Mode.DEFAULT)

    def with_texts(*more):
        return {own.name for own in find_subjects(cards, events, None, *more) if own.has_a_text_to_play}

    assert with_texts() == set()
    assert {"Chapel", "Militia", "Workshop"} <= with_texts(random_events(at_random, Mode.DEFAULT))


@pytest.mark.extended
def test_a_chosen_card_is_seen_to_be_kept_where_other_cards_are_dealt(judged):
    rows = judged(KEEP, "best", 20_000, 1, decision="keep")
    jackpot = rows["Jackpot"]
    assert (jackpot.verdict, jackpot.taken.value, rows["Gem"].method) == ("strong", 1, "deal")
    assert jackpot.worth.low < 0.63 < jackpot.worth.high
    assert rows["Trap"].verdict == "dead"
    assert rows["Gem"].taken is None


def test_a_card_that_is_always_drawn_is_not_fine_merely_because_its_timing_does_not_matter(judged):
    write_game(OWN_DECKS, "Dragon,100,2\nRat,1,2\n")
    rows = judged("made_up.py", "random", 600, 1, jit=False)
    assert {(row.verdict, row.reason) for row in rows.values()} == {("undecided", "always drawn")}
