import pytest

from sim.model.happenings import Chose, Counted, DiceShown, Moved, Told, TurnBegun
from sim.model.views import Card, PlaceName, Seat, ZoneName
from sim.report.story import story

DECK, ROW, HAND = ZoneName("deck"), ZoneName("open_cars"), ZoneName("hand", 1)
C3 = PlaceName("board", "c3")


@pytest.mark.parametrize(
    ("happenings", "told"),
    [
        ([Chose(1, "place", C3), Counted("stone", (None, Seat(1)), place=C3)], "Seat 2 places on c3."),
        ([Chose(1, "action", "build"), Chose(1, "build", Card("Mill"))], "Seat 2 builds Mill."),
        ([Chose(1, "colour", "red")], "Seat 2 chooses red (colour)."),
        ([Chose(1, "fly", C3)], "Seat 2 chooses c3 (fly)."),
        (
            [Chose(1, "target", Seat(0)), Told(None, ZoneName("hand", 0), "rank", (4,), ())],
            "Seat 2 targets seat 1 and tells all that no card of seat 1’s hand has rank 4.",
        ),
        ([Chose(1, "keep", None, is_secret=True)], "Seat 2 keeps in secret."),
        (
            [
                Chose(1, "attack with", Card("Wolf")),
                Chose(1, "attack", Seat(0)),
                Counted("score", (9, 8, 7), 0),
            ],
            "Seat 2 attacks seat 1 with Wolf. Seat 1’s score falls to 7.",
        ),
        ([Chose(1, "bet", "fold"), Counted("score", (0, 2), 0)], "Seat 2 folds. Seat 1’s score rises to 2."),
        ([Counted("score", (0, 1))], "The score rises to 1."),
        ([Counted("pawn", (None, C3), 1)], "Seat 2’s pawn is now on c3."),
        (
            [Chose(1, "take", Card("red")), Moved(ROW, HAND, ("red",)), Moved(DECK, HAND, ("red",))],
            "Seat 2 takes red. Seat 2 draws red.",
        ),
        (
            [Chose(1, "play", Card("red 1")), Moved(HAND, ZoneName("piles[red]"), ("red 1",))],
            "Seat 2 plays red 1. It goes to the red piles.",
        ),
        (
            [Chose(1, "discard", Card("Mill")), Moved(HAND, ZoneName("discards"), ("Mill",))],
            "Seat 2 discards Mill.",
        ),
        (
            [DiceShown("dice", 1, (6, 1)), Counted("armies", (0, 1), 1), Counted("bonus", (0, 1), 1)],
            "Seat 2 rolls 6, 1. Seat 2 now has 1 army and now has 1 bonus.",
        ),
        (
            [Chose(1, "rank", 4), Told(0, ZoneName("hand", 0), "rank", (4,), (0, 2))],
            "Seat 2 tells seat 1 that cards 1 and 3 of their hand have rank 4.",
        ),
        (
            [Chose(1, "take", Card("red")), Moved(ROW, HAND, ("red",)), Moved(DECK, ROW, ("red",))],
            "Seat 2 takes red.",
        ),
        ([Moved(DECK, HAND, (), 5)], "Seat 2 draws 5 cards."),
        ([], "Seat 2 does nothing."),
    ],
)
def test_a_turn_is_told_in_a_sentence_or_two(happenings, told):
    assert story([TurnBegun(1), *happenings]) == [told]


def test_without_turns_each_seats_run_of_choices_is_one():
    bids = [Chose(0, "bid", 1), Chose(0, "bid", 3), Chose(1, "bid", 2)]
    assert story(bids) == ["Seat 1 bids 1 and 3.", "Seat 2 bids 2."]


def test_an_event_is_told_apart_from_the_turn_before_it():
    north, south = PlaceName("map", "North"), PlaceName("map", "South")
    march = [
        Chose(0, "march", (north, south)),
        Chose(0, "how many", 3),
        Counted("armies", (2, 1), 1, place=south),
    ]
    event = [Moved(DECK, ZoneName("discards"), ("Plague",)), Counted("armies", (4, 2), 0, place=north)]
    assert story([*march, *event, Chose(1, "reinforce", south)]) == [
        "Seat 1 marches from North to South and chooses 3 (how many). Seat 2 now has 1 army on South.",
        "Plague is turned up. Seat 1 now has 2 armies on North.",
        "Seat 2 reinforces South.",
    ]
