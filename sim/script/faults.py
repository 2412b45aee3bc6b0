"""The words for each way in which a script can go wrong during play."""

from sim.errors import unknown
from sim.kernel.faults import NumberedError
from sim.model.texts import text_of
from sim.script.compiler.ir.counters import all_counters
from sim.script.components import NARROW_RANGE
from sim.script.decks import Deck
from sim.script.inventory import Inventory, Item
from sim.script.records import MAX_HELD_ITEMS, MAX_PACKED_WORDS, SPARE_WORDS
from sim.script.runtime.basics import COLUMN_NAME, NUMBER_IN_DICT, OTHER_IN_DICT, TEXT_IN_DICT, Fault
from sim.script.runtime.heap import MOST_LISTS
from sim.script.runtime.offers import Offer
from sim.script.runtime.paths import MOST_IN_A_LINE

_MESSAGES = {
    Fault.EMPTY_ZONE: (
        "A card is drawn from {zone}, which is empty. Test it first with `if`, or draw with draw_up_to. "
        "A zone with refill_from refills itself, but only while that other zone has cards."
    ),
    Fault.IS_NONE: "A value here is None, where one is needed. Test it first, as in `if card is not None:`.",
    Fault.INDEX: "The index {value:,} is out of range, since there are {subject:,} items.",
    Fault.ZONE_INDEX: "{Zone} has too few cards for the index {value:,}.",
    Fault.PLACE: "{item} has no place {value:,}. Places count from 0, and never back from the end.",
    Fault.LIST_FULL: "A list may have {value:,} items, and this one would have more.",
    Fault.NOT_IN_LIST: "The item is not in the list. Test for it first, with `in`.",
    Fault.NOT_IN_ZONE: "There is no {text} in {zone}. Test for it first, with `in`.",
    Fault.NOTHING_TO_COMPARE: "There are no items to take one from. Test that first, or give a default.",
    Fault.NO_OPTIONS: (
        "Seat {seat} must {text}, but has no option. Test for that first with `if`, or add optional=True."
    ),
    Fault.TOO_MANY_OPTIONS: "This decision has more than {value:,} options. Split it into two decisions.",
    Fault.CANNOT_SEE: (
        "Seat {viewer} is to choose among cards in {zone}, which it cannot see. If the player looks at "
        "them, add look=True. For a blind choice, draw from the zone, or take game.pick(cards)."
    ),
    Fault.ENDLESS: (
        "This loop has gone round {value:,} times, and no player has had a choice to make. Does it ever end?"
    ),
    Fault.TOO_DEEP: (
        "Calls are nested more than {max_depth} deep. If the rules can really go so deep, raise max_depth in "
        "Script(…)."
    ),
    Fault.HOLDS_TOO_MUCH: (
        f"The lists that wait for this decision hold too much: they share room for {MAX_HELD_ITEMS} "
        "items, and for every card three times. Keep less in lists, and more in zones and counters."
    ),
    Fault.NEGATIVE_POWER: (
        "A whole number is raised to the power {value:,}. For a fraction, write float(…) ** …."
    ),
    Fault.NOTHING_TO_PICK: "There is nothing to pick from. Test that first, with `if`.",
    Fault.NO_SUCH_TEAM: "team_of gave {text!r}, which is not among the game's teams. Add it to teams=[…].",
    Fault.NO_RESULT: (
        "The game ends here, and there is no rival to outscore. End it with game.win() or game.lose(), or "
        "declare played_for=Points(lowest, highest)."
    ),
    Fault.PACKS_TOO_MUCH: (
        f"The lists, dicts and records that wait for this decision hold too much: they share room for "
        f"{MAX_PACKED_WORDS:,} values, of which each of them takes three. Keep more in zones and counters."
    ),
    Fault.HEAP_FULL: (
        f"The script holds too much at once. There is room for {MOST_LISTS:,} lists, dicts and records, and "
        f"for {SPARE_WORDS // 4:,} values in the long ones. Go through a generator, and keep only the best."
    ),
    Fault.BAD_SELECTION: "{value:,} items cannot be selected. Write max(0, …) for the size.",
    Fault.TEXT_METHOD: (
        "This fails for the text {text!r}, as it does in Python. Test the text first, as with .isdigit()."
    ),
    Fault.OTHER_KIND: (
        "This may be one of several kinds of value, and here it is of a kind that cannot be used so. Test it "
        "first, as in `if isinstance(target, Card):`."
    ),
    Fault.UNFORESEEABLE: "What follows depends on chance, or on a hidden card.",
    Fault.RESIZED_IN_LOOP: (
        "The dict or set has gained or lost an item in this loop. Go through a copy, with list(…)."
    ),
    Fault.BAD_DIE: "A die cannot have {value:,} sides.",
    Fault.BAD_STEP: "The step of a range cannot be 0.",
    Fault.BAD_PAIR: "In a list, the numbers of a tuple must lie within ±{subject:,}, and this is {value:,}.",
    Fault.NEGATIVE_COUNT: "{value:,} cards cannot be drawn. Write max(0, …) for the count.",
    Fault.SAME_ZONE: (
        "{Zone} cannot draw from itself. The zone that gets the cards comes first: hand.draw(deck)."
    ),
    Fault.NAME_REPEATS: (
        "Several rows of the card list are called {text}. Use game.cards.where(…) to pick one."
    ),
    Fault.OFF_THE_BOARD: (
        "There is no place ({subject:,}, {value:,}) on this board. Its at(x, y) gives None for such a place."
    ),
    Fault.BAD_COST: "A step costs from 0 to 1,000,000,000, and not {value:,}. "
    "Give None where there is no way.",
    Fault.LINE_TOO_LONG: f"The longest line is found among {MOST_IN_A_LINE} links at most, "
    f"and here are {{value}}.",
    Fault.NO_SUCH_DIE: "A face is to be kept that none of the dice shows, or not so many.",
    Fault.TOO_MANY_DICE: "{value:,} dice cannot be rolled, since {subject:,} are declared.",
    Fault.UNPACKING: "There should be {subject:,} items here, but there are {value:,}.",
}


# The engine's own words for these advise numpy's types, which a script has no use for.
_WHOLE_NUMBERS = "Compiled whole numbers lie within ±9.2e18, where Python's have no limit."
CHECK_MESSAGES = {
    "OVERFLOW": (
        f"{{a:,}} {{subject}} {{b:,}} is too large. {_WHOLE_NUMBERS} Count in larger units, or use float(…)."
    ),
    "SIGN_BIT": f"This number is too large. {_WHOLE_NUMBERS}",
}


def describe_fault(error: NumberedError, inventory: Inventory, deck: Deck, max_depth: int) -> str:
    fault, subject, value, text = Fault(error.fault), error.subject, error.value, text_of(error.value)
    if fault == Fault.ASSERTION:
        return f"The assertion failed: {text.rstrip('.')}." if text else "The assertion failed."
    if fault == Fault.NO_SUCH_CARD:
        return str(unknown("card", text, deck.names))
    if fault in (Fault.NO_SUCH_COLUMN, Fault.NOT_ON_SHEET, Fault.NOT_A_LINK, Fault.NO_SPARE):
        return _about_a_row(fault, subject, value, inventory, deck)
    if fault == Fault.OUT_OF_RANGE:
        return _out_of_range(all_counters(inventory, False)[subject], value, inventory)
    if fault == Fault.KEY:
        return _missing_key(subject, value, inventory)
    if fault == Fault.NOT_ON_OFFER:
        answer = _answer_in_words(Offer(subject), value, deck)
        return (
            f"The agent chose {answer}, which is not on offer. Look at decision.name, and at what it offers."
        )
    details = {"subject": subject, "value": value, "text": text, "seat": subject + 1, "viewer": value + 1}
    if "{zone}" in _MESSAGES[fault].lower():
        zone = str(inventory.zones[subject])
        details |= {"zone": zone, "Zone": zone[0].upper() + zone[1:]}
    if fault == Fault.PLACE:
        details["item"] = list(inventory.items)[subject]
    return _MESSAGES[fault].format(**details, max_depth=max_depth)


def _about_a_row(fault: Fault, subject: int, value: int, inventory: Inventory, deck: Deck) -> str:
    """The subject is the row, or the sheet on which none was found."""
    assert deck.cards is not None
    if fault == Fault.NOT_ON_SHEET:
        sheet, cards = list(deck.cards.lists.items())[subject]
        return str(unknown("name", text_of(value), cards.names, f"on the sheet {sheet}"))
    name, sheet = deck.names[subject], deck.cards.sheet_of[subject]
    if fault == Fault.NO_SUCH_COLUMN:
        return f"{name} is on the sheet {sheet}, which has no column {text_of(value)}. Test card.sheet first."
    if fault == Fault.NOT_A_LINK:
        return f"{name} is on the sheet {sheet}, and is no link of {inventory.boards[value].name}."
    return (
        f"All {deck.spares[subject]} copies of {name} that can be created are in the game. Call destroy() on "
        "tokens that leave play, or raise max_tokens in Script(…). A player gets one deck."
    )


def _out_of_range(item: Item, value: int, inventory: Inventory) -> str:
    counter, start = item.component, f"{item.name} cannot be {value:,}:"
    if counter.high is not None:
        return f"{start} it is declared from {counter.low or 0:,} to {counter.high:,}."
    if counter.low is not None and value < counter.low:
        return f"{start} it is declared from {counter.low:,} upwards."
    cure = "Give it a wider range, as in Counter(low=-10**18, high=10**18, …)."
    if item not in inventory.items.values():
        cure = "Count in larger units."
        cure += " Or declare fractional_scores=True." if item.name == "score" else ""
    return f"{start} it has room for ±{NARROW_RANGE[1]:,}. {cure}"


def _missing_key(subject: int, code: int, inventory: Inventory) -> str:
    if subject == OTHER_IN_DICT:
        return "This key is not in the dict. Test for it first, with `in`."
    if subject >= 0 and (item := list(inventory.items.values())[subject]).is_dice:
        return (
            f"That is no face of {item.name}: "
            f"{', '.join(map(str, dict.fromkeys(item.component.sides))):.200}."
        )
    key = f"{code:,}" if subject == NUMBER_IN_DICT else repr(text_of(code))
    if subject == COLUMN_NAME:
        return f"The card list has no column {key}."
    owner = "this dict" if subject in (TEXT_IN_DICT, NUMBER_IN_DICT) else list(inventory.items)[subject]
    return f"There is no {key} in {owner}. Test for it first, with `in`."


def _answer_in_words(offer: Offer, answer: int, deck: Deck) -> str:
    """For a card, `answer` is the code of its name."""
    if offer in (Offer.CARDS, Offer.TEXTS):
        return text_of(answer)
    if offer >= Offer.VALUES:
        return {Offer.PLACES: "a place", Offer.PLACEMENTS: "a placement"}.get(offer, "something")
    if offer == Offer.ROWS:
        return deck.names[answer]
    return f"seat {answer + 1}" if offer == Offer.PLAYERS else f"{answer:,}"
