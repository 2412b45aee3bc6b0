"""Whether the stated components fit together."""

from collections.abc import Iterator

from sim.games.crystallized.cards import BLACK, COLOUR_NAMES, colour_of, distinct_patterns, listed_cards
from sim.games.crystallized.parameters import PRINTED_CARDS, crystals_in_bag
from sim.kit import Check, Values

PRINTED_CRYSTALS = 72
_BOX = "rulebook, components"


def audit(values: Values) -> Iterator[Check]:
    cards = listed_cards(values["deck"], values["colours"])
    yield from _audit_cards(values, cards)
    yield from _audit_crystals(values)
    yield from _audit_board(values, cards)


def _audit_cards(values: Values, cards: tuple[int, ...]) -> Iterator[Check]:
    count, patterns = len(cards) or values["deck_size"], len(distinct_patterns(values["colours"]))
    yield Check(f"There are {PRINTED_CARDS} cards.", _BOX, f"The deck has {count}.", count == PRINTED_CARDS)
    computed = f"{values['colours']} colours and black make {patterns} patterns that differ under rotation"
    if cards:
        different = len(set(cards))
        computed += f"; the deck has {different} of them, and {count - different} repeated"
    yield Check(
        f"The {PRINTED_CARDS} cards can all be different.",
        "a guess; the rulebook does not list the cards",
        f"{computed}.",
        patterns >= PRINTED_CARDS,
        what_if=True,
    )


def _audit_crystals(values: Values) -> Iterator[Check]:
    crystals, dealt = crystals_in_bag(values), sum(values["start_crystals"])
    yield Check(
        f"There are {PRINTED_CRYSTALS} crystals.",
        _BOX,
        f"{values['colours']} colours × {values['crystals_per_colour']} = {crystals}.",
        crystals == PRINTED_CRYSTALS,
    )
    yield Check(
        "The deal empties the bag.",
        "rulebook, set-up table",
        f"{' + '.join(map(str, values['start_crystals']))} = {dealt} of {crystals}.",
        dealt == crystals,
    )


def _audit_board(values: Values, cards: tuple[int, ...]) -> Iterator[Check]:
    colours, spaces, crystals = values["colours"], values["spaces_per_colour"], values["crystals_per_colour"]
    dealt = sum(values["start_crystals"])
    # At worst, the crystals left in the bag are all of one colour. With the even deal that always happens.
    fewest = max(0, crystals - (crystals_in_bag(values) - dealt))
    can_fill = fewest >= spaces
    depends_on_draw = not can_fill and values["split"] == "bag" and dealt >= colours * spaces
    yield Check(
        "Enough crystals are dealt to fill the board.",
        "rulebook, end of the game",
        f"{dealt} crystals for {colours * spaces} spaces; at least {fewest} of each colour for its {spaces}."
        + (" It depends on the draw." if depends_on_draw else ""),
        None if depends_on_draw else can_fill,
    )
    yield Check(
        "A section can fill while players still hold its colour.",
        "rulebook, passing crystals",
        f"{crystals} crystals − {spaces} spaces leaves {crystals - spaces} of each colour.",
        crystals > spaces,
    )
    claim, source = "The cards have enough faces of each colour to fill its section.", "rulebook, matching"
    if not cards:
        expected = 3 * values["deck_size"] * (1 - values["black_share"]) / colours
        computed = f"A random deck has {expected:.1f} faces of a colour on average, for {spaces} spaces."
        is_hopeless = expected == 0 or 3 * values["deck_size"] < colours * (spaces + 1)
        yield Check(claim, source, computed, False if is_hopeless else None)
        return
    faces = [colour_of(card, face) for card in cards for face in range(3)]
    rarest = min(range(BLACK + 1, colours + 1), key=faces.count)
    # The first face of a colour has nothing to match, so a section needs one face more than it has spaces.
    yield Check(
        claim,
        source,
        f"The fewest are {faces.count(rarest)} ({COLOUR_NAMES[rarest]}); a section needs {spaces + 1}.",
        faces.count(rarest) > spaces,
    )
