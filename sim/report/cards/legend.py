"""What the columns and verdicts of a card study mean."""

from sim.report.cards import sentences
from sim.report.page import Block, Grid
from sim.report.titles import spaced
from sim.studies.cards.findings import CardStudy


def units_sentence(study: CardStudy) -> str:
    if all(row.method in ("turn-up", None) for row in study.cards):
        return f"Swing is in {study.score_unit}."
    text = f"Worth is what getting the card changes, in {study.unit} a game; more is better for the player."
    if not study.unit:
        even = round(100 / max(study.players, 2))
        text = (
            f"Worth is what getting the card does to the chance to win: +10 turns {even}% into {even + 10}%."
        )
    if any(row.typical_worth is not None for row in study.cards):
        text += f" A card is judged against its peers, which are {_peers(study)}."
    if any(row.barred_loss for row in study.cards):
        text += " Loss if barred is what a player loses who may never take it"
        is_any_adapted = any(row.adapted_loss for row in study.cards)
        text += "; “adapted” means after learning to do without." if is_any_adapted else "."
    return text


def _peers(study: CardStudy) -> str:
    likeness = [f"the same “{spaced(study.kind_column)}”"] if study.kind_column else []
    if study.cost_columns:
        likeness.append(f"about the same {' plus '.join(map(spaced, study.cost_columns))}")
    return f"the cards of {' and '.join(likeness)}" if likeness else "the others that are had in the same way"


def reading_blocks(study: CardStudy) -> list[Block]:
    methods = {row.method for row in study.cards}
    margin = f"{study.margin * sentences.scale_of(study):g} {sentences.unit_of(study)}"
    half = f"{study.margin * sentences.scale_of(study) / 2:g}"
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
                "What a player loses who may never take it, in a game that offers it. It counts all the "
                "copies that the player would have taken, so it is larger for a common card. Unless marked "
                "as adapted, the player has not learned to do without, and a wiser one would lose less.",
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
                "Peers’ worth",
                f"The middle worth among {_peers(study)}. A card that is alone of its kind is compared "
                "across kinds, as all are with --kind none.",
            ],
            [
                "strong",
                f"Its worth, or its loss if barred, is clearly more than {margin} above its peers’. Peers "
                "that do harm count as zero. A staple, or a card that is dearer than its peers, must also "
                "give more than twice the usual numbers for its cost. Having more copies does not count.",
            ],
            [
                "weak",
                f"Its worth is clearly more than {margin} below its peers’, and any loss if barred is "
                f"clearly under {half}. A card that players would miss more is useful later in the game.",
            ],
            ["dead", "Under one player in ten takes it when they could, and taking it does harm."],
            [
                "Poor for these players",
                "A card is called weak or dead only if more skill would not help: these players use other "
                "cards that do all that it does, or it helped in no game, however they played.",
            ],
            ["fine", "It is clearly none of those. A staple or a dearer card must be priced in line."],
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
    terms.append(
        [
            "undecided",
            "The games cannot tell, and the remark says why, or what it may be. Four times the --budget "
            "halves an interval, but a card that lies right on a limit may stay undecided.",
        ]
    )
    if any(row.round is not None for row in study.cards):
        terms.append(
            [
                "First in round",
                "When it is first taken, on average. A round is one turn or decision by each player, unless "
                "the script counts its own rounds with game.length.",
            ]
        )
    if study.weaker_player:
        terms.append(["For weaker players", f"The verdict with {study.weaker_player}."])
    blocks: list[Block] = [
        Grid(["Term", "Meaning"], terms),
        "The intervals are widened for the number of cards, so a long list gets no more false flags than a "
        f"short one. They cover the luck of the games{' and of the trainings' if study.league else ''}, "
        "and not what the players have failed to learn.",
    ]
    if study.weaker_player and methods & {"choice", "deal"} and not study.pairs:
        tested = (
            f"The {study.pairs_tested} likeliest were tested on fresh deals."
            if study.pairs_tested
            else "None looked likely enough to test."
        )
        blocks.append(f"No pair of cards was shown to be worth {margin} more together. {tested}")
    return blocks
