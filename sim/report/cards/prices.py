"""The price list in words, and what `--fix` has changed."""

from sim.report import words
from sim.report.page import Block, Callout, Grid
from sim.report.titles import spaced
from sim.studies.cards.findings import CardStudy
from sim.studies.cards.prices import COST_PARTS

MOST_RATES = 6


def title_of(study: CardStudy, column: str) -> str:
    return study.titles.get(column) or spaced(column)


def cost_title(study: CardStudy) -> str:
    return " + ".join(title_of(study, column) for column in study.cost_columns)


def _one_more(study: CardStudy, column: str) -> str:
    if column == COST_PARTS:
        return "spreading a cost over one more column"
    return f"one “{title_of(study, column)}”"


def price_sentences(study: CardStudy) -> list[Block]:
    """Only the rates that are clearly not zero are told."""
    prices = study.price_list
    if not prices or not (rates := [own for own in prices.rates if not own.value.low <= 0 <= own.value.high]):
        return []
    scale, unit = (1, study.unit) if study.unit else (100, "percentage points of win chance")
    coin = f"“{cost_title(study)}”" if len(study.cost_columns) == 1 else "in cost"
    own_scale, own_unit = (1, coin) if prices.worth_of_a_cost else (scale, unit)
    amounts = {
        _one_more(study, own.column): words.figure(own.value, own_scale, f" {own_unit}")
        for own in rates[:MOST_RATES]
    }
    listed = words.listed([f"{more} is worth about {amount}" for more, amount in amounts.items()])
    miss = prices.usual_miss * own_scale
    text = (
        f"The price list: {listed}. The sheet’s columns explain {prices.explained:.0%} of the differences "
        f"between the cards, and the list is typically off by {miss:.1f}."
    )
    if prices.worth_of_a_cost:
        gain = prices.worth_of_a_cost.value * scale
        text += f" A card that costs one too little gains about {gain:.1f} {unit}."
    return [text]


def correction_blocks(study: CardStudy) -> list[Block]:
    if not (found := study.correction):
        return []
    left = (
        f"Still flagged: {words.few_of(found.still_flagged)}."
        if found.still_flagged
        else "No card is flagged now."
    )
    if found.still_open:
        left += f" Changed, but not shown to be fine: {words.few_of(found.still_open)}."
    if not study.changes:
        if found.studies:
            reports = words.few_of([f"corrected-{number + 1}/" for number in range(found.studies)])
            why = (
                f"A fresh study did not find the changed sheet better: see {reports}. "
                "A longer --budget tries more changes."
            )
        elif found.still_flagged:
            why = "No change of a number was found, or there was no time to judge one. Try a longer --budget."
        else:
            why = "No card is flagged."
        return [Callout("corrected sheet", "", "Nothing was changed.", why, is_headline=True)]
    who = "New players" if study.league else "The same players, on fresh deals,"
    files = " with ".join([study.corrected, *study.also_corrected]) if study.corrected else ""
    place = files and f" The corrected sheet is {files}, in the study’s folder."
    rows = [[own.card, title_of(study, own.column), f"{own.old:g}", f"{own.new:g}"] for own in study.changes]
    effects = [f"{own.card} was {own.before}, and is now {own.after}" for own in found.side_effects]
    return [
        Callout(
            "corrected sheet",
            "",
            f"{who} find the game better with {words.counted(len(rows), 'cell')} changed.",
            f"{left}{place}",
            is_headline=True,
        ),
        Grid(["Card", "Column", "Was", "Now"], rows),
        f"Side effects: {'; '.join(effects)}." if effects else "No other card has gained or lost a flag.",
        f"Their report is in corrected-{found.kept_study}/. What follows is about your own sheet.",
    ]
