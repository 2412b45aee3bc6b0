"""Notes a script's events. Each function is called only while `facts._is_noting`.

A card is *dealt* or *turned up* only if pure chance picked it. So the log keeps, for each zone, the cards
that lie as a shuffle left them: its stock. With each such card it notes a stand-in, another pick from the
same stock, which is what lets a study tell the card's worth from the luck of those who draw often.
"""

from sim.kernel.bits import high_product
from sim.kernel.events import (
    HEADER_WORDS,
    NO_SEAT,
    NO_VALUE,
    Event,
    Form,
    Header,
    Log,
    OwnEvent,
    end_round,
    write,
)
from sim.kernel.hooks import inline, never_inline
from sim.kernel.memory import working_list
from sim.kernel.streams import derive
from sim.kernel.vectors import words_at
from sim.model.game import Rules, State
from sim.script.runtime.basics import IS_ORDERED, LIST_ROOM, NO_CARD, NONE, Facts, Items, Position
from sim.script.runtime.offers import action_count, card_of_option, option_form, option_name
from sim.script.runtime.placing import list_cards

# A zone's words in the log: where its stock starts and ends, where it ended when the present deal began, and
# the moment of that deal.
START, END, DEAL_END, DEAL_MOMENT = range(4)
STOCK_WORDS = 4


@inline
def _stock_at(zone: int) -> int:
    return HEADER_WORDS + STOCK_WORDS * zone


def note_shuffle(facts: Facts, zone: int, cards: Items) -> None:
    log = words_at(facts._log)
    log[Header.MOMENT] += 1
    if not (facts.seen_by[zone] or facts.shows_top[zone]):
        _keep_stock(log, zone, cards)


def _keep_stock(log: Log, zone: int, cards: Items) -> None:
    if log[Header.SHUFFLED_END] + cards[0] > log[Header.SHUFFLED_ROOM]:
        # Forgetting the stocks loses a few random draws, and mistakes none for random.
        log[Header.SHUFFLED_END] = log[Header.SHUFFLED_START]
        for word in range(HEADER_WORDS, log[Header.SHUFFLED_START]):
            log[word] = 0
    stock, start = log[_stock_at(zone) :], log[Header.SHUFFLED_END]
    for index in range(cards[0]):
        log[start + index] = cards[index + 1]
    stock[START], stock[END], stock[DEAL_MOMENT] = start, start + cards[0], -1
    log[Header.SHUFFLED_END] = stock[END]


def note_draw(position: Position, facts: Facts, card: int, zone: int) -> None:
    """Before the card moves. A card that is taken from another player is not dealt: it is also lost."""
    log, source = words_at(facts._log), position.zone[card]
    stock, owner = log[_stock_at(source) :], facts.owner[zone]
    if facts.owner[source] != NONE and (facts.owner[source] != owner or facts.seen_by[source]):
        return
    if not IS_ORDERED[source] and stock[DEAL_MOMENT] != log[Header.MOMENT]:
        cards = working_list(LIST_ROOM)
        list_cards(position, source, cards)
        _keep_stock(log, source, cards)
    elif IS_ORDERED[source] and (stock[END] == stock[START] or log[stock[END] - 1] != card):
        return
    if stock[DEAL_MOMENT] != log[Header.MOMENT]:
        stock[DEAL_END], stock[DEAL_MOMENT] = stock[END], log[Header.MOMENT]
    stock[END] -= IS_ORDERED[source]
    log[Header.DRAWN_CARD] = card
    # A hash, and not the game's own stream, so that noting changes no game.
    luck = derive(derive(derive(log[Header.GAME], log[Header.MOMENT]), position.size[source]), source)
    stand_in = log[stock[START] + high_product(luck, stock[DEAL_END] - stock[START])]
    if owner != NONE:
        write(log, Event.DEALT, owner, Form.CARD, facts.row[card], zone, facts.row[stand_in])
    elif facts.seen_by[zone] or facts.shows_top[zone]:
        write(log, Event.TURNED_UP, NO_SEAT, Form.CARD, facts.row[card], zone, facts.row[stand_in])


def note_move(position: Position, facts: Facts, card: int, zone: int) -> None:
    """Before the card moves. The value is the seat that had it."""
    log = words_at(facts._log)
    if log[Header.DRAWN_CARD] == card:
        log[Header.DRAWN_CARD] = -1
        return
    note_touch(position, facts, card)
    giver, owner = max(facts.owner[position.zone[card]], NO_SEAT), max(facts.owner[zone], NO_SEAT)
    if giver != NO_SEAT or owner != NO_SEAT:
        write(log, OwnEvent.MOVED, owner, Form.CARD, facts.row[card], zone, giver)


def note_touch(position: Position, facts: Facts, card: int) -> None:
    """A card that is looked at or picked out is no longer left to chance, and nor are those above it."""
    log, zone = words_at(facts._log), position.zone[card]
    log[Header.MOMENT] += 1
    stock = log[_stock_at(zone) :]
    for place in range(stock[END] - 1, stock[START] - 1 if IS_ORDERED[zone] else stock[END], -1):
        if log[place] == card:
            stock[END] = place
            return


@never_inline
def note_choice(state: State, facts: Facts) -> None:
    """The value of an offer says whether it is one of the player's own cards."""
    log, position, seat = words_at(facts._log), state.script, state.seat
    log[Header.MOMENT] += 1
    for index in range(position.option_count if action_count(position) > 1 else 0):
        form = option_form(position, facts, index)
        # There may be a thousand numbers to choose from.
        if form <= Form.TEXT:
            name = option_name(position, facts, index)
            write(log, Event.OFFERED, seat, form, name, position.decision, _is_own(state, facts, index))
    if position.answer < position.option_count:
        kind = Event.PLAYED if _is_own(state, facts, position.answer) else Event.TAKEN
        form = option_form(position, facts, position.answer)
        write(
            log, kind, seat, form, option_name(position, facts, position.answer), position.decision, NO_VALUE
        )
    elif position.option_count:
        write(log, OwnEvent.DECLINED, seat, Form.NOTHING, 0, position.decision, NO_VALUE)


@inline
def _is_own(state: State, facts: Facts, index: int) -> int:
    card = card_of_option(state.script, index)
    return int(card != NO_CARD and facts.owner[state.script.zone[card]] == state.seat)


@inline
def note_step(state: State, rules: Rules) -> None:
    """A turn has begun, or a decision is being taken. A round has one of these for each player."""
    if rules.script._is_noting:
        _count_step(state, rules)


@never_inline
def _count_step(state: State, rules: Rules) -> None:
    words_at(rules.script._log)[Header.MOMENT] += 1
    if (state.length - 1) % rules.players == 0:
        end_round(state, rules)


@inline
def set_length(state: State, rules: Rules, length: int) -> None:
    """For a script that counts its own rounds."""
    if rules.script._is_noting and length > state.length:
        end_round(state, rules)
    state.length = length
