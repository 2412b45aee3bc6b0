"""How far a seat is from joining the places of its *tickets*, the cards that name two places of a map.

A way may use the seat's own links for nothing, and links that nobody has at their length. It is reckoned
from the cards that the seat knows. `script/inputs/tickets.py` calls these.
"""

from typing import Any

from sim.kernel.hooks import inline
from sim.kernel.inputs import Seen, note_step, note_value
from sim.kernel.memory import working_list
from sim.script.runtime.basics import NONE, Facts, Position
from sim.script.runtime.places import NO_PLACE
from sim.script.runtime.seeing import knows

# A map with more of either is left to the other inputs.
MOST_LINKS = MOST_PLACES = 256
_FAR = 2**40
# A map is described by these numbers: its board, the sheets of its links and tickets, and the slots of the
# columns for a link's length and colour, a ticket's ends and its points. A column that it lacks is NONE.
_BOARD, _LINKS, _TICKETS, _LENGTH, _COLOUR, _START, _END, _POINTS = range(8)
Map = Any
# By link, counted from the first of its sheet.
ByLink = Any

OF_A_SEAT = (
    "length that a ticket needs",
    "tickets joined",
    "tickets cut off",
    "points of tickets not joined",
    "length wanted",
    "links wanted",
    "cards short of the colours wanted",
)
OF_AN_OPTION = (
    "tickets that want it",
    "points that want it",
    "ends at own links",
    "length that it needs",
    "length that it adds",
    "points less length that it adds",
    "is cut off",
    "length wanted of its colour",
    "cards short of its colour",
)


@inline
def _cell(facts: Facts, slot: int, row: int, blank: int) -> int:
    return blank if slot == NONE else facts.cells[slot, row]


@inline
def _is_on(facts: Facts, sheet: int, row: int) -> bool:
    return facts.first_row[sheet] <= row < facts.first_row[sheet + 1]


@inline
def _first_card(facts: Facts, sheet: int) -> int:
    return facts.first_card[facts.first_row[sheet]]


@inline
def _link_count(facts: Facts, of: Map) -> int:
    count = facts.first_row[of[_LINKS] + 1] - facts.first_row[of[_LINKS]]
    return count if count <= MOST_LINKS and facts.place_count[of[_BOARD]] <= MOST_PLACES else 0


@inline
def _holds(position: Position, facts: Facts, seat: int, card: int) -> bool:
    return facts.owner[position.zone[card]] == seat and knows(position, seat, card)


def _price_links(position: Position, facts: Facts, seat: int, of: Map, costs: ByLink) -> None:
    """0 for the seat's own, and NONE for one whose copies all belong to rivals."""
    for link in range(_link_count(facts, of)):
        row, costs[link] = facts.first_row[of[_LINKS]] + link, NONE
        for card in range(facts.first_card[row], facts.first_card[row + 1]):
            owner = facts.owner[position.zone[card]] if knows(position, seat, card) else NONE
            if owner == seat:
                costs[link] = 0
            elif owner == NONE and costs[link] == NONE:
                costs[link] = min(max(_cell(facts, of[_LENGTH], row, 1), 1), 10**6)


def _place_named(facts: Facts, board: int, text: int) -> int:
    for place in range(facts.place_count[board]):
        if facts.place_names[board, place] == text:
            return place
    return NO_PLACE


def _find_way(facts: Facts, of: Map, ticket: int, costs: ByLink, way: ByLink) -> int:
    """Its cost, or NONE. `way` gets its number of links, and then those.

    This runs for every option and ticket, so it keeps to the stack, where `paths.survey_links` needs lists.
    """
    board, first = of[_BOARD], facts.first_row[of[_LINKS]]
    far, came_by = working_list(MOST_PLACES), working_list(MOST_PLACES)
    start = _place_named(facts, board, facts.cells[of[_START], ticket])
    place, way[0] = _place_named(facts, board, facts.cells[of[_END], ticket]), 0
    if start == NO_PLACE or place == NO_PLACE or not _link_count(facts, of):
        return NONE
    for other in range(facts.place_count[board]):
        far[other] = _FAR * int(other != start)
    has_changed = True
    while has_changed:
        has_changed = False
        for link in range(_link_count(facts, of)):
            if costs[link] != NONE:
                one, other = facts.link_ends[board, first + link, 0], facts.link_ends[board, first + link, 1]
                near, further = (one, other) if far[one] < far[other] else (other, one)
                if far[near] + costs[link] < far[further]:
                    far[further], came_by[further], has_changed = far[near] + costs[link], link, True
    cost = far[place]
    if cost == _FAR:
        return NONE
    while place != start:
        way[way[0] + 1], row = came_by[place], first + came_by[place]
        way[0], place = way[0] + 1, facts.link_ends[board, row, 0] + facts.link_ends[board, row, 1] - place
    return cost


def _find_wanted(
    position: Position,
    facts: Facts,
    seat: int,
    of: Map,
    but_in: int,
    costs: ByLink,
    tickets: ByLink,
    points: ByLink,
) -> None:
    """For each link, the tickets whose ways still lack it, and their points. One zone's are left out."""
    way = working_list(MOST_PLACES)
    _price_links(position, facts, seat, of, costs)
    for link in range(_link_count(facts, of)):
        tickets[link] = points[link] = 0
    for card in range(_first_card(facts, of[_TICKETS]), _first_card(facts, of[_TICKETS] + 1)):
        if _holds(position, facts, seat, card) and position.zone[card] != but_in:
            _find_way(facts, of, facts.row[card], costs, way)
            for step in range(1, way[0] + 1):
                if costs[way[step]]:
                    tickets[way[step]] += 1
                    points[way[step]] += _cell(facts, of[_POINTS], facts.row[card], 1)


def _wanted_of(facts: Facts, of: Map, colour: int, costs: ByLink, tickets: ByLink) -> int:
    length = 0
    for link in range(_link_count(facts, of)):
        if tickets[link] and facts.cells[of[_COLOUR], facts.first_row[of[_LINKS]] + link] == colour:
            length += costs[link]
    return length


def _held_of(position: Position, facts: Facts, seat: int, of: Map, colour: int) -> int:
    """Or NONE if no card but a link has that colour."""
    count = NONE
    for row in range(facts.row_count):
        if facts.cells[of[_COLOUR], row] == colour and not _is_on(facts, of[_LINKS], row):
            count = max(count, 0)
            for card in range(facts.first_card[row], facts.first_card[row + 1]):
                count += int(_holds(position, facts, seat, card))
    return count


def see_tickets(position: Position, facts: Facts, seat: int, seen: Seen, of: Map, first_place: int) -> None:
    """The inputs of OF_A_SEAT."""
    costs, tickets, points = working_list(MOST_LINKS), working_list(MOST_LINKS), working_list(MOST_LINKS)
    way = working_list(MOST_PLACES)
    joined, cut_off, at_stake = 0, 0, 0
    _find_wanted(position, facts, seat, of, NONE, costs, tickets, points)
    for card in range(_first_card(facts, of[_TICKETS]), _first_card(facts, of[_TICKETS] + 1)):
        if _holds(position, facts, seat, card):
            cost = _find_way(facts, of, facts.row[card], costs, way)
            joined, cut_off = joined + int(cost == 0), cut_off + int(cost == NONE)
            if cost != 0:
                at_stake += _cell(facts, of[_POINTS], facts.row[card], 1)
            if cost != NONE:
                note_step(seen, first_place, cost, 1.0)
    length, links, short = 0, 0, 0
    for link in range(_link_count(facts, of)):
        if tickets[link]:
            length, links = length + costs[link], links + 1
            if of[_COLOUR] != NONE:
                held = _held_of(
                    position, facts, seat, of, facts.cells[of[_COLOUR], facts.first_row[of[_LINKS]] + link]
                )
                short += 0 if held == NONE else max(costs[link] - held, 0)
    note_value(seen, first_place + 1, joined)
    note_value(seen, first_place + 2, cut_off)
    note_value(seen, first_place + 3, at_stake)
    note_value(seen, first_place + 4, length)
    note_value(seen, first_place + 5, links)
    note_value(seen, first_place + 6, short)


def see_option(
    position: Position, facts: Facts, seat: int, seen: Seen, of: Map, card: int, text: int, first_place: int
) -> None:
    """The inputs of OF_AN_OPTION, for a card that the seat knows or else a text."""
    costs, tickets, points = working_list(MOST_LINKS), working_list(MOST_LINKS), working_list(MOST_LINKS)
    row, colour = facts.row[card] if card >= 0 else NONE, text
    is_a_ticket = card >= 0 and _is_on(facts, of[_TICKETS], row)
    _find_wanted(
        position, facts, seat, of, position.zone[card] if is_a_ticket else NONE, costs, tickets, points
    )
    if is_a_ticket:
        way = working_list(MOST_PLACES)
        needed = _find_way(facts, of, row, costs, way)
        for link in range(_link_count(facts, of)):
            costs[link] = 0 if tickets[link] else costs[link]
        if needed == NONE:
            note_value(seen, first_place + 6, 1)
            return
        added = _find_way(facts, of, row, costs, way)
        note_value(seen, first_place + 3, needed)
        note_value(seen, first_place + 4, added)
        note_value(seen, first_place + 5, _cell(facts, of[_POINTS], row, 0) - added)
        return
    if card >= 0 and _is_on(facts, of[_LINKS], row) and _link_count(facts, of):
        note_value(seen, first_place, tickets[row - facts.first_row[of[_LINKS]]])
        note_value(seen, first_place + 1, points[row - facts.first_row[of[_LINKS]]])
        note_value(seen, first_place + 2, _ends_at_own(facts, of, row, costs))
    if of[_COLOUR] != NONE:
        colour = facts.cells[of[_COLOUR], row] if card >= 0 else colour
        held = _held_of(position, facts, seat, of, colour)
        if held != NONE:
            wanted = _wanted_of(facts, of, colour, costs, tickets)
            note_value(seen, first_place + 7, wanted)
            note_value(seen, first_place + 8, wanted - held)


def _ends_at_own(facts: Facts, of: Map, row: int, costs: ByLink) -> int:
    count, first, board = 0, facts.first_row[of[_LINKS]], of[_BOARD]
    for end in range(2):
        place = facts.link_ends[board, row, end]
        for link in range(_link_count(facts, of)):
            one, other = facts.link_ends[board, first + link, 0], facts.link_ends[board, first + link, 1]
            if costs[link] == 0 and place in (one, other):
                count += 1
                break
    return count
