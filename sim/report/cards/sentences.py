"""A card study's results in words."""

from collections import Counter

from sim.analysis.estimates import Estimate, Verdict
from sim.report import words
from sim.report.league import top_sentence
from sim.report.players import described
from sim.report.titles import spaced
from sim.studies.cards.face_value import BARGAIN
from sim.studies.cards.findings import CardRow, CardStudy
from sim.studies.cards.fixes import Fix
from sim.studies.cards.pairs import Pair

TONES: dict[str, Verdict] = {
    "strong": "unfair",
    "weak": "unfair",
    "dead": "unfair",
    "undecided": "undecided",
    "fine": "fair",
}
ONLY_MODELLED = "That comes from a model of people that nobody has measured, so check it in a playtest."
_REMARKS = {
    "needs skill": "Good in the right plan, but beginners will miss that",
    "no plan": "The best plan that uses it loses too",
    "used by a plan": "These players hardly take it, but a strong plan gains by it",
    "no use": "No plan was found that gains by it",
    "unsettled": "It wins for these players, but better play may have an answer",
    "unused": "These players hardly take it, and better play may make more of it",
    "big": "Counts for more than most by design, and is priced in line",
    "printed": "Its swing is just what its printed number says, so it is doing its job",
    "early": "It is too strong when it comes early",
    "like a blank": "It may do nothing: a blank card in its place changed no game",
    "no effect shown": "It may do nothing: its rounds swing no more than any others",
    "collected": "Poor alone, but a player who collects it, or cards like it, does well",
    "staple": "A staple: most players need it",
    "dearer": "Dearer than its peers, and priced in line",
    "alone": "There is no other to compare it with",
    "useful later": "Poor at first, useful later",
    "poor for this player": "Poor for these players, but a better plan may use it",
    "never better": "It did not help in any game",
    "never met": "It never came up",
    "too rare": "It came up too seldom",
    "no experiment": "Players do not get it by chance or by choice",
    "not random": "The rules look before they deal it",
    "adapted": "Players learn to do without it",
    "always drawn": "Players draw it sooner or later, so only its timing was tested",
    "one-sided": "The games are too one-sided to show what it does",
    "stalls": "Too many games stall to show what it does",
    "common": "It counts for much only because it is common",
    "scarce": "Its worth is low only because it is scarce",
    "players differ": "The best players value it differently",
}
# The same reasons, where they leave a card undecided.
_DOUBTS = {
    "big": "Counts for more than most, and the sheet does not show that its price is right",
    "staple": "Most players need it, and the sheet does not show that its price is right",
    "dearer": "Worth more than its cheaper peers, and the sheet does not show that its price is right",
    "early": "It gives much for its price and is best early, so it may be too strong then",
    "adapted": "Players may learn to do without it",
    "common": "Worth more than most, perhaps only because it is commoner",
    "scarce": "Worth less than most, perhaps only because it is scarcer",
}
_EXCUSES = ("big", "staple", "dearer", "alone", "common", "scarce")


def scale_of(study: CardStudy) -> float:
    return 1 if study.unit else 100


def unit_of(study: CardStudy) -> str:
    return study.unit or "percentage points"


def worth_axis(study: CardStudy) -> str:
    return f"Worth ({study.unit})" if study.unit else "Worth (percentage points of win chance)"


def amount(study: CardStudy, estimate: Estimate) -> str:
    return words.figure(estimate, scale_of(study), f" {unit_of(study)}")


def signed(worth: float, unit: str | None) -> str:
    """Without its interval. With no unit it is a share of the win, and is given in percentage points."""
    value, decimals = (worth, 2) if unit else (worth * 100, 1)
    return f"{value:+.{decimals}f}".replace("-", "−") if round(value, decimals) else "0"


def effect(study: CardStudy, estimate: Estimate) -> str:
    """A verb and its size, since a signed figure is easily misread where the lowest score wins."""
    if estimate.low < 0 < estimate.high:
        return f"makes no clear difference: {amount(study, estimate)}"
    is_gain = estimate.value >= 0
    size = amount(study, estimate if is_gain else estimate.scaled(-1))
    if study.unit:
        return f"leaves a player {size} {'better' if is_gain else 'worse'} off"
    return f"{'raises' if is_gain else 'lowers'} the chance to win by {size}"


def share(estimate: Estimate) -> str:
    """In whole percentages, since a table of cards has many."""
    percent = 100 * estimate.value
    if 0 < percent < 0.5:
        return "under 1%"
    return "over 99%" if 99.5 <= percent < 100 else f"{percent:.0f}%"


def or_identical(row: CardRow) -> str:
    return " or an identical card" if row.is_tried_with_identical else ""


def guesses(row: CardRow) -> list[str]:
    """What its flag rests on, if that is assumed."""
    return [row.guess or "model of people"] if row.guess or row.is_modelled else []


def only_lacks_games(row: CardRow) -> bool:
    """Its reason would excuse a high worth, but the games have not even shown it above the fair line."""
    if "strong" not in row.may_be or row.reason not in _EXCUSES:
        return False
    figures = (row.worth, row.typical_worth), (row.barred_loss, row.typical_loss)
    return not any(own and own.low > max(typical or 0, 0) for own, typical in figures)


def remark(row: CardRow) -> str:
    is_open, reason = row.verdict == "undecided", "" if only_lacks_games(row) else row.reason
    remarks = [(_REMARKS | _DOUBTS if is_open else _REMARKS)[reason]] if reason else []
    if reason in ("big", "staple") and row.sort == "option":
        remarks = [
            "Most players use it, and do badly with the next" if is_open else "Needed: most players use it"
        ]
    if row.may_be and not reason:
        remarks = [f"May be {words.listed([*row.may_be, 'fine'], 'or')}"]
    if row.is_handed_out and (row.verdict in ("dead", "weak") or row.reason == "poor for this player"):
        remarks.append("The rules also hand it out")
    advice = ", so check it in a playtest" if row.is_modelled else ""
    remarks += [f"It rests on the assumed “{spaced(own)}”{advice}" for own in guesses(row)]
    if row.best_with and row.reason in ("needs skill", "poor for this player"):
        remarks.append(f"It does best with {words.listed(row.best_with)}")
    if row.crowding:
        strong = words.few_of(row.crowding.without)
        remarks.append(
            f"It is only crowded out by {strong}"
            if row.crowding.is_crowded_out
            else f"Players leave it without {strong} too"
        )
    if row.identical_to:
        others = " and others" if len(row.identical_to) > 1 else ""
        together = ", and tried together" if row.is_tried_with_identical else ""
        remarks.append(f"Identical to {row.identical_to[0]}{others}{together}")
    return ". ".join(remarks)


def for_weaker(row: CardRow) -> str:
    return f"For weaker players it is {row.weaker_verdict}" if row.holds_for_weaker is False else ""


def cost(estimate: Estimate) -> str:
    return f"{estimate.value:.1f} ({estimate.low:.1f} to {estimate.high:.1f})"


def change(fix: Fix) -> str:
    return f"{fix.column.replace('_', ' ')} {fix.old:g} → {fix.new:g}"


def further_evidence(row: CardRow) -> str:
    """What else is known of a flagged card."""
    parts = []
    if len(row.compared_with) > words.MOST_LISTED:
        parts.append(f"It was compared with {row.peers:,} others.")
    elif row.compared_with:
        parts.append(f"It was compared with {words.few_of(row.compared_with)}.")
    if row.verdict == "strong" and row.cost and (row.value_for_price or 0) > BARGAIN:
        parts.append(f"For its cost, its numbers are {row.value_for_price:.1f} times the usual card’s.")
    if row.holds_for_weaker:
        parts.append("The verdict holds for weaker players too.")
    elif row.holds_for_weaker is not None:
        parts.append(f"For weaker players it is {row.weaker_verdict}.")
    if row.fixes_tried and not row.fix:
        tried = "; ".join(f"{change(own)} leaves it {own.verdict}" for own in row.fixes_tried)
        parts.append(f"No fix was confirmed: {tried}. A longer --budget tries harder.")
    elif row.fixes_tried is not None and not row.fix:
        parts.append("No change of one number was found to fix it, in the time there was.")
    return " ".join(parts)


def group_sentences(study: CardStudy) -> list[str]:
    """For each way of grouping the cards, its best and worst group."""
    by_kind: dict[str, list[tuple[str, Estimate]]] = {}
    for row in study.cards:
        if row.sort == "group" and row.worth:
            by_kind.setdefault(row.kind, []).append((row.name, row.worth))
    found = []
    for kind, groups in by_kind.items():
        (best, most), (worst, least) = (pick(groups, key=lambda own: own[1].value) for pick in (max, min))
        found.append(
            f"By {kind}, being dealt “{best}” {effect(study, most)}, and “{worst}” {effect(study, least)}."
            if most.low > least.high
            else f"By {kind}, no group is clearly worth more than another."
        )
    return found


def pair_sentence(study: CardStudy, pair: Pair) -> str:
    first, second = pair.cards
    return (
        f"{first} and {second} together are worth {amount(study, pair.bonus)} more than the sum of each "
        f"alone{f', if both are held back and {first} is then played first' if pair.is_held_back else ''}."
    )


def counts_sentence(study: CardStudy) -> str:
    if not study.cards:
        return (
            f"There are no cards. The report shows how each of {len(study.places)} places is "
            f"used, and its worth."
        )
    sorts = Counter[str](row.sort for row in study.cards)
    nouns = {"card": "card", "option": "named option", "group": "group"}
    verdicts = Counter(row.verdict for row in study.cards)
    return (
        "Of "
        f"{words.listed([words.counted(sorts[sort], noun) for sort, noun in nouns.items() if sorts[sort]])}: "
        + ", ".join(
            f"{verdicts[verdict]:,} {verdict}"
            for verdict in ("strong", "weak", "dead", "fine", "undecided")
            if verdicts[verdict]
        )
        + "."
    )


def player_sentence(study: CardStudy) -> str:
    table = words.counted(study.players, "player")
    if study.league:
        return f"The verdicts are for {table}. {top_sentence(study.league)}"
    if study.training_games is None:
        beaten = " It did better than a player that taught itself." if study.rivals else ""
        return (
            described(f"The verdicts are for {table}, each played by {study.player}", study.player_about)
            + beaten
        )
    text = f"The verdicts are for {table} who taught themselves the game in {study.training_games:,} games."
    if not study.rivals:
        return text
    hardest = min(study.rivals, key=lambda rival: rival.result.value - rival.even)
    if hardest.even and not study.unit:
        result = f"wins {words.percent(hardest.result)}, where {words.plain_percent(hardest.even)} is even"
    else:
        result = f"is ahead by {amount(study, hardest.result)}"
    among = f", the hardest of {len(study.rivals)} rivals tried" if len(study.rivals) > 1 else ""
    return f"{text} Against {hardest.agent} play{among}, one such player {result}."
