"""Cards that are made in play. They wait in a zone of their own, the supply, which no script sees."""

from sim.kernel.bits import count_bits, lowest_bit, without_lowest_bit
from sim.kernel.faults import fail
from sim.kernel.hooks import inline
from sim.script.runtime.basics import CARD_WORDS, NONE, Facts, Fault, Position
from sim.script.runtime.naming import copy_in


def fill_supply(position: Position, facts: Facts, supply: int) -> None:
    """Take the spare cards out of the box."""
    for word in range(CARD_WORDS):
        bits = position.members[supply, word] = facts.spare_cards[word]
        position.members[0, word] &= ~bits
        position.size[supply] += count_bits(bits)
        while bits:
            position.zone[64 * word + lowest_bit(bits)], bits = supply, without_lowest_bit(bits)
    position.size[0] -= position.size[supply]


@inline
def spare_of(position: Position, facts: Facts, supply: int, row: int) -> int:
    card = copy_in(position, facts, supply, row)
    if card == NONE:
        fail(Fault.NO_SPARE, row, 0)
    return card
