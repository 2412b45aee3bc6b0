"""The page of a card study: the worst cards, a chart, the table of all, and how to read it."""

from collections.abc import Sequence

from sim.analysis.estimates import share
from sim.analysis.stalls import are_too_many
from sim.inputs.shell import command_line
from sim.report import words
from sim.report.cards import sentences, table
from sim.report.cards.boards import board_figures
from sim.report.cards.legend import reading_blocks, units_sentence
from sim.report.cards.prices import correction_blocks, price_sentences
from sim.report.cards.statements import card_statement, fix_statement
from sim.report.input_notes import around_notes
from sim.report.league import league_blocks, unsettled_warning
from sim.report.page import Block, Callout, Command, Grid, Heading, Page, Section, left_out
from sim.report.statement import provisos_for
from sim.report.titles import game_title
from sim.studies.cards.findings import CardRow, CardStudy

MOST_TOLD, MOST_EXPLAINED, MOST_PRINTED = 3, 12, 25
# Fewer than --games allows.
FEW_GAMES = 500
_PRINTED = (
    "Card", "Verdict", "Cost", "Fair cost", "Worth", "Loss if barred", "Swing", "Unanswered",
    "Taken", "Fix",
)  # fmt: skip
_OPEN_QUESTIONS = {
    ("poor for this player",): (
        "These players do badly with {}. That is no verdict: a plan that they have not found may do better."
    ),
    ("big", "staple", "dearer", "alone"): (
        "Players gain much by {}, but nothing here shows whether that is more than you meant."
    ),
    (
        "unsettled",
    ): "These players win with {}, but better play may have an answer. A longer --budget may settle that.",
    ("early",): "Players get much for the price of {}, above all early on. Try a higher cost with --set.",
    (
        "like a blank",
        "no effect shown",
    ): "Nothing shows that {} changed any game. Check what the rules do then.",
    ("collected",): "Players do badly with one of {}, but well with a set. So that is no verdict.",
    ("adapted",): "These players win with {}, but they may learn to do without.",
    ("unused",): "These players hardly take {}, so it is not known what better play would make of that.",
    ("common", "scarce"): "The worth of {} stands out, but that may come from the number of copies alone.",
    ("players differ",): "The league’s players disagree about {}. A longer --budget may settle that.",
    ("no experiment",): "Players do not get {} by chance or by choice, so there was no experiment.",
}


def cards_page(study: CardStudy, has_links: bool) -> Page:
    charts = table.figures(study)
    listing = [*_listing(study, has_links), *charts[1:]]
    sections = [
        Section("All the cards", listing, "cards"),
        Section("On the board", board_figures(study), "board"),
        Section("The evidence for each flagged card", _evidence(study), is_folded=True),
        Section(
            "Who plays it best?",
            league_blocks(study.league) if study.league else [],
            "players",
            is_folded=True,
        ),
        Section("How to read it", reading_blocks(study), is_folded=True),
        Section("To reproduce it", [Command(study.command)] if study.command else [], is_folded=True),
    ]
    subtitle = f"{study.about} {study.games:,} simulated games, seed {study.seed}."
    lead = around_notes(study.input_notes, [*_answer(study), *charts[:1], *_who_played(study)])
    return Page(
        f"{game_title(study.game, study.title)}: the cards",
        subtitle.strip(),
        lead,
        [s for s in sections if s.blocks],
    )


def terminal_blocks(study: CardStudy) -> list[Block]:
    if not study.cards:
        return around_notes(study.input_notes, [*_answer(study), *_who_played(study)])
    listing = table.catalogue(study, has_links=False)
    columns = [place for place, name in enumerate(listing.header) if name in _PRINTED]
    rows = [[row[place].text for place in columns] for row in listing.rows[:MOST_PRINTED]]
    blocks = [
        *_answer(study),
        Grid([listing.header[place] for place in columns], rows),
        *left_out(len(listing.rows) - len(rows), "the report has all"),
        units_sentence(study),
        *_who_played(study),
    ]
    return around_notes(study.input_notes, blocks)


def brief_blocks(study: CardStudy) -> list[Block]:
    """For a section of a balance report, which has the notes on the inputs and the count of verdicts."""
    return [
        *_warnings(study),
        *_evidence(study),
        *sentences.group_sentences(study),
        sentences.player_sentence(study),
        *table.figures(study)[:2],
        *board_figures(study),
        *_listing(study, has_links=False),
    ]


def _listing(study: CardStudy, has_links: bool) -> list[Block]:
    return [units_sentence(study), table.catalogue(study, has_links)] if study.cards else []


def _answer(study: CardStudy) -> list[Block]:
    """The worst cards, each in a line, and what to change."""
    told, untold = _problems(study)
    blocks: list[Block] = [
        *correction_blocks(study),
        *_warnings(study),
        *unsettled_warning(study.league),
        sentences.counts_sentence(study),
    ]
    for card in (card_statement(study, row) for row in told):
        blocks.append(Callout(card.badge, card.verdict or "", card.short, card.aside, is_headline=True))
    for verdict in ("strong", "weak", "dead"):
        by_proviso: dict[str, list[str]] = {}
        for row in (own for own in untold if own.verdict == verdict):
            by_proviso.setdefault(provisos_for(sentences.guesses(row))[0], []).append(row.name)
        blocks += [f"Also {verdict}{proviso}: {words.few_of(own)}." for proviso, own in by_proviso.items()]
    blocks += [*_crowded_out([*told, *untold]), *_left_open(study)]
    blocks += [Callout("pair", "", sentences.pair_sentence(study, pair)) for pair in study.pairs]
    blocks += [
        f"{first} and {second} were not shown to be worth more together than apart."
        for first, second in study.unconfirmed_pairs
    ]
    for row in told:
        if row.fix and not study.correction:
            fix = fix_statement(study, row, row.fix)
            detail = f"{fix.evidence} To try it, add this to any command:"
            flags = [word for setting in row.fix.settings for word in ("--set", setting)]
            blocks += [
                Callout(fix.badge, "", fix.short, detail, is_headline=True),
                Command(command_line(flags)),
            ]
    if unfixed := [
        row.name for row in told if row.fixes_tried is not None and not (row.fix or study.correction)
    ]:
        blocks.append(f"No fix was confirmed for {words.few_of(unfixed)}. A longer --budget tries harder.")
    return [*blocks, *price_sentences(study), *sentences.group_sentences(study)]


def _crowded_out(problems: Sequence[CardRow]) -> list[Block]:
    """What to do about the dead cards, where some that are chosen are strong."""
    if crowded := [row for row in problems if row.crowding and row.crowding.is_crowded_out]:
        assert crowded[0].crowding is not None
        strong, dead = words.few_of(crowded[0].crowding.without), words.few_of([row.name for row in crowded])
        return [f"Only crowded out: {dead}. That changes without {strong}, so fix the strong cards first."]
    untested = {row.verdict for row in problems if row.method == "choice" and not row.crowding}
    if {"strong", "dead"} <= untested:
        return ["Fix the strong ones first, and study again: they may be what crowds the dead ones out."]
    return []


def _left_open(study: CardStudy) -> list[Block]:
    """The cards that look poor or strong, and why they are not called so."""
    blocks: list[Block] = []
    undecided = [
        row for row in study.cards if row.verdict == "undecided" and not sentences.only_lacks_games(row)
    ]
    for reasons, text in _OPEN_QUESTIONS.items():
        rows = [row for row in undecided if row.reason in reasons]
        if names := [row.name for row in rows if not (row.is_handed_out and row.method)]:
            blocks.append(text.format(words.few_of(names)))
    if names := [row.name for row in study.cards if row.reason == "needs skill"]:
        blocks.append(
            f"Beginners will miss {words.few_of(names)}: these players did, but the right plan does well."
        )
    if names := [row.name for row in study.cards if (row.verdict, row.reason) == ("fine", "common")]:
        blocks.append(
            f"Players gain much by {words.few_of(names)} only because there are more copies. "
            "One copy is not too strong beside the others."
        )
    return blocks


def _evidence(study: CardStudy) -> list[Block]:
    problems = _without_twins(study.problems)
    callouts = [
        card_statement(study, row).callout(sentences.further_evidence(row))
        for row in problems[:MOST_EXPLAINED]
    ]
    return [*callouts, *left_out(len(problems) - MOST_EXPLAINED, "the table has all")]


def _who_played(study: CardStudy) -> list[Block]:
    return [Heading("Who played"), sentences.player_sentence(study)]


def _problems(study: CardStudy) -> tuple[list[CardRow], list[CardRow]]:
    """Those that get a headline, which are the worst; and the others."""
    problems = _without_twins(study.problems)
    return problems[:MOST_TOLD], problems[MOST_TOLD:]


def _without_twins(rows: Sequence[CardRow]) -> list[CardRow]:
    """Twins stand together, and all list the first of them."""
    return [
        row
        for place, row in enumerate(rows)
        if not (place and row.identical_to and _are_twins(rows[place - 1], row))
    ]


def _are_twins(first: CardRow, second: CardRow) -> bool:
    return bool({first.name, *first.identical_to} & set(second.identical_to))


def _warnings(study: CardStudy) -> list[Block]:
    blocks: list[Block] = []
    if study.player == "random":
        text = "Only random players played, so the verdicts say little about people who try to win."
        blocks.append(Callout("random play", "undecided", text))
    if study.games < FEW_GAMES:
        text = f"There was time for only {words.counted(study.games, 'game')}, which can decide little."
        blocks.append(
            Callout("slow player", "undecided", text, "Give a longer --budget, or faster --agents.")
        )
    if any(row.reason == "one-sided" for row in study.cards):
        text = "Nearly every game has the same result, so even a broken card may change nothing."
        blocks.append(Callout("one-sided", "undecided", text, "Mend that first: no card can be called fine."))
    if are_too_many(share(study.stalls, study.games)):
        text = f"{study.stalls:.0%} of these players’ games never reach an end, and are scored as they stood."
        blocks.append(Callout("stalls", "undecided", text, "Mend that first: no card can be called fine."))
    return blocks
