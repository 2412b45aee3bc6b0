"""What the columns and verdicts of a card study mean."""

from sim.report.cards import sentences
from sim.report.page import Block, Grid
from sim.studies.cards.findings import CardStudy


def units_sentence(study: CardStudy) -> str:
    if all(row.method in ("turn-up", None) for row in study.cards):
        return f"Swing is in {study.score_unit}."
    if study.unit:
        return f"Worth is in {study.unit} a game, and more is better for the player."
    return "Worth is in percentage points of the chance to win: +10 turns 50% into 60%."


def reading_blocks(study: CardStudy) -> list[Block]:
    methods = {row.method for row in study.cards}
    margin = f"{study.margin * sentences.scale_of(study):g} {sentences.unit_of(study)}"
    likeness = [f"the same {study.kind_column}"] if study.kind_column else []
    if study.cost_columns:
        likeness.append(f"about the same {' plus '.join(study.cost_columns)}")
    peers = f"the cards of {' and '.join(likeness)}" if likeness else "the others of its sort"
    terms = []
    if "choice" in methods:
        terms += [
            [
                "Worth, where it is chosen",
                "The same game is played twice from the card’s first offer. Once the player takes it; once "
                "the player may never take it. Worth is the difference.",
            ],
            [
                "Loss if barred",
                "What a player loses who may never take it, in a game that offers it. Unless marked as "
                "adapted, the player has not learned to do without, and a wiser one would lose less.",
            ],
            [
                "Offered, taken",
                "The share of players who are offered it in a game, and the share of those who take it.",
            ],
        ]
    if "deal" in methods:
        terms.append(
            [
                "Worth, where it is dealt",
                "What it changes to be dealt this card, and not another from the same deck.",
            ]
        )
    if methods & {"choice", "deal"}:
        terms += [
            [
                "strong, weak",
                f"It is clearly more than {margin} above, or below, the usual figure for {peers}.",
            ],
            ["dead", "Under one player in ten takes it when they could, and taking it does harm."],
            ["fine", f"It is clearly within {margin} of them, or it is a staple that most players need."],
        ]
    if "turn-up" in methods:
        terms += [
            [
                "Swing",
                "In a round with this card, how much more the seat that does best gains than the one that "
                "does worst.",
            ],
            [
                "Decides",
                "The share of its rounds without whose gains the final lead would be another’s, or shared "
                "differently.",
            ],
            [
                "Verdicts by swing",
                "Strong is clearly over one and a half times the usual swing of its kind, and weak under "
                "two thirds of it. Dead is unanswered more than half the time.",
            ],
        ]
    terms.append(["undecided", "The games cannot tell. A longer --budget settles most of these."])
    if study.weaker_player:
        terms.append(["For weaker players", f"The verdict with {study.weaker_player}."])
    blocks: list[Block] = [
        Grid(["Term", "Meaning"], terms),
        "The intervals of worth, loss and swing hold for all the cards at once, so a long list gets no more "
        "false flags than a short one. They cover the luck of the games, and not what a player has failed "
        "to learn.",
    ]
    if study.weaker_player and methods & {"choice", "deal"} and not study.pairs:
        tested = (
            f"The {study.pairs_tested} likeliest were tested on fresh deals."
            if study.pairs_tested
            else "None looked likely enough to test."
        )
        blocks.append(f"No pair of cards was shown to be worth {margin} more together. {tested}")
    return blocks
