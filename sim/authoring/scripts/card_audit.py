"""The audit that every script has: its cards are counted at each decision of a few games."""

from sim.authoring.explain import explaining
from sim.authoring.scripts.conservation import is_conserved
from sim.authoring.scripts.narrated import NarratedGame
from sim.engine.variant import Variant
from sim.model.records import Check
from sim.model.view_text import tally
from sim.script.inventory import BOX

GAMES = 3
MOST_DECISIONS = 200


def card_checks(variant: Variant) -> list[Check]:
    """The games are played at random in plain Python, so nothing is compiled."""
    game = NarratedGame(variant, seed=1)
    simulator, scene, counts = game.simulator, game.scene, []
    everything = set(range(simulator.rules.script.card_count))
    unused = set(everything)
    with explaining(simulator):
        for number in range(GAMES):
            game.begin(number)
            for _ in range(MOST_DECISIONS):
                counts.append(is_conserved(simulator))
                unused &= set(scene.cards_in(BOX))
                if simulator.state.ending:
                    break
                game.advance(simulator.decide())
    assert scene.deck.cards is not None
    # A sheet none of whose cards ever moves is a table, such as that of a map's places.
    sheet_of = [scene.deck.cards.sheet_of[row] for row in simulator.rules.script.row[: len(everything)]]
    in_use = {sheet_of[card] for card in everything - unused} | {""}
    unused = {card for card in unused if sheet_of[card] in in_use}
    cards = (
        "Each card, made in play or not,"
        if any(scene.deck.spares)
        else f"Each of the {len(everything):,} cards"
    )
    played, tables = (
        f"{len(counts):,} positions of {GAMES} random games",
        dict.fromkeys(sheet_of).keys() - in_use,
    )
    all_left = "All left the box" + (
        f", but for whole sheets: {', '.join(sorted(tables))}." if tables else "."
    )
    left = tally(scene.name_of(card) for card in sorted(unused))
    return [
        Check(
            f"{cards} is always in exactly one zone.",
            "the card list",
            f"True at {sum(counts):,} of {played}.",
            all(counts),
        ),
        Check(
            "Every card is used.",
            "the card list",
            f"These stayed in the box at all {played}: {left:.300}." if unused else all_left,
            None if unused else True,
        ),
    ]
