"""What Quix! notes of each round: its challenge, letters and categories, and which went unanswered."""

from sim.games.quix.cards import MAX_CATEGORIES, MAX_LETTERS, categories_of, in_play, letters_of
from sim.games.quix.challenges import Mechanic, deck_of
from sim.games.quix.layout import ANY_LETTER, NOBODY
from sim.kit import Event, NotedCard, Rules, State, Values, note

# The letters come first among the noted cards.
FIRST_CATEGORY = MAX_LETTERS
FIRST_CHALLENGE = FIRST_CATEGORY + MAX_CATEGORIES


def noted_cards(values: Values) -> dict[int, NotedCard]:
    letters, categories, hard_cards = letters_of(values), categories_of(values), values["hard_cards"]

    def noted(name: str, kind: str, listed_by: str) -> NotedCard:
        return NotedCard(name, kind, listed_by=listed_by, answered_by="vocabulary")

    # A challenge whose rules are printed is no guess. But every category's stock of words is one.
    return {
        **{n: noted(letters[n].name, "letter", "letters") for n in in_play(letters, hard_cards)},
        **{
            FIRST_CATEGORY + n: noted(categories[n].title, "category", "categories")
            for n in in_play(categories, hard_cards)
        },
        **{
            FIRST_CHALLENGE + n: noted(own.title, "challenge", "challenges" if own.stand_in else "")
            for n, own in enumerate(deck_of(values))
        },
    }


def note_round(state: State, rules: Rules) -> None:
    """Each pair of a letter and a category is answered or not. In a relay, any one word answers it."""
    challenge = rules.deck[state.played]
    letters = max(challenge.letters, 1)
    note(rules, Event.TURNED_UP, NOBODY, FIRST_CHALLENGE + state.played)
    for index in range(state.card_count):
        card = state.cards[index]
        is_answered = state.answers > 0 if challenge.mechanic == Mechanic.RELAY else card.taken_by != NOBODY
        result = Event.TAKEN if is_answered else Event.UNANSWERED
        if index % letters == 0:
            note(rules, Event.TURNED_UP, NOBODY, FIRST_CATEGORY + card.category)
        if card.letter != ANY_LETTER:
            if index < letters:
                note(rules, Event.TURNED_UP, NOBODY, card.letter)
            note(rules, result, card.taken_by, card.letter)
        note(rules, result, card.taken_by, FIRST_CATEGORY + card.category)
        note(rules, result, card.taken_by, FIRST_CHALLENGE + state.played)
