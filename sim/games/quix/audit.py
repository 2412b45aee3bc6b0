"""Whether Quix!'s stated components fit together, and with the cards in use."""

from collections.abc import Iterator

from sim.games.quix.cards import categories_of, in_play, letters_of
from sim.games.quix.challenges import challenges_of, deck_of
from sim.games.quix.parameters import MAX_PLAYERS
from sim.kit import Check, Values

BRAINS = 16
BRAINS_A_PLAYER = 2
CHALLENGES = 10
BASE_CHALLENGES = 4


def audit(values: Values) -> Iterator[Check]:
    players = values["players"]
    letters, categories, box = letters_of(values), categories_of(values), challenges_of(values)
    for kind, cards, stated, stated_hard in (("letters", letters, 26, 7), ("categories", categories, 64, 20)):
        easy = len(in_play(cards, hard_cards=False))
        yield Check(
            f"{stated} {kind}, {stated_hard} of them marked “!”, leave {stated - stated_hard}",
            "Rulebook: Components, Racking Your Brain",
            f"{len(cards)} {kind}, {len(cards) - easy} of them marked “!”, leave {easy}",
            (len(cards), easy) == (stated, stated - stated_hard),
        )
    yield Check(
        f"{BRAINS} brains, {BRAINS_A_PLAYER} a player, are enough for everyone",
        "Rulebook: Components, Setup",
        f"{players} players use {players * BRAINS_A_PLAYER}; the brains serve up to {MAX_PLAYERS}",
        players * BRAINS_A_PLAYER <= BRAINS,
    )

    deck = deck_of(values)
    needs = (
        ("letters", letters, [(challenge.letters_for(players), challenge.title) for challenge in deck]),
        ("categories", categories, [(challenge.categories, challenge.title) for challenge in deck]),
    )
    for kind, cards, demands in needs:
        needed, title = max([*demands, (1, "the tie-break")], key=lambda demand: demand[0])
        held = len(in_play(cards, values["hard_cards"]))
        yield Check(
            f"There are enough {kind} for every challenge in play",
            "The challenge cards",
            f"{held} are in play; {title} needs the most, {needed}, with {players} players",
            needed <= held,
        )

    base = sum(challenge.base for challenge in box)
    yield Check(
        f"{CHALLENGES} challenges: {BASE_CHALLENGES} for the base game, the others for Extravaganza alone",
        "Rulebook: Components, Setup",
        f"{len(box)} challenges: {base} for the base game, {len(box) - base} for Extravaganza alone",
        (len(box), base) == (CHALLENGES, BASE_CHALLENGES),
    )
    stand_ins = [challenge.title for challenge in box if challenge.stand_in]
    known = len(box) - len(stand_ins)
    stated = max(CHALLENGES, len(box))
    yield Check(
        "The rules of every challenge are known",
        "Rulebook: the challenge examples"
        if isinstance(values["challenges"], str)
        else "The challenges file",
        f"Rules are known for {known} of {stated}" + (f". Assumed: {', '.join(stand_ins)}" * bool(stand_ins)),
        # Stand-ins leave the check undecided, not failed: the box has the rules, but we have not seen them.
        True if known == stated else None,
    )
