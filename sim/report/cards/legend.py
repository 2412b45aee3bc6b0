"""What the columns and verdicts of a card study mean."""

from sim.report.cards import sentences
from sim.report.page import Block, Grid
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
        text += " A card is judged against the fair line, which is the usual worth" + (
            " for its cost." if study.cost_columns else "."
        )
    if any(row.barred_loss for row in study.cards):
        text += " Loss if barred is what a player loses who may never take it"
        is_any_adapted = any(row.adapted_loss for row in study.cards)
        text += "; “adapted” means after learning to do without." if is_any_adapted else "."
    return text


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
                "What it changes to be dealt this card, and not another from the same deck. One that may "
                "come early or late is also strong if, early, it is clearly over twice the margin above the "
                "usual.",
            ]
        )
    if methods & {"choice", "deal"}:
        terms += [
            [
                "Fair line",
                "The usual worth of a card of that cost. It is drawn through the middle of all the cards "
                "that are had in the same way, so a few odd ones do not move it.",
            ],
            [
                "Fair cost",
                "The cost at which it would lie on the fair line. The same players tried the cards at "
                "other costs, to see what a cost is worth.",
            ],
            [
                "strong",
                f"Its worth, or its loss if barred, is clearly more than {margin} above the fair line. "
                "For a card that is chosen, a line below zero counts as zero. Having more copies does "
                "not count.",
            ],
            [
                "weak",
                f"Its worth is clearly more than {margin} below the fair line, and any loss if barred is "
                f"under {half}. A card that players would miss more is useful later in the game.",
            ],
            [
                "dead",
                "Under one player in ten takes it when they could, and one who is bound to clearly loses.",
            ],
            [
                "Poor for these players",
                "A card is called weak or dead only if more skill would not help: these players use "
                "other cards that do all that it does, or it helped in no game, or the best plan that "
                "uses it loses too.",
            ],
            [
                "fine",
                "It is very probably none of those. A card that is bigger than most must be priced in line.",
            ],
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
                "two thirds of it, unless that is just what its printed number says. Dead is unanswered "
                "more than half the time.",
            ],
        ]
    terms.append(
        [
            "undecided",
            "The games cannot tell, and the remark says why, or what it may be. Four times the --budget "
            "halves an interval, but a card that lies right on a limit may stay undecided.",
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
