"""The page of a card study: the worst cards, a chart, the table of all, and how to read it."""

from collections.abc import Sequence
from dataclasses import replace

from sim.inputs.shell import command_line
from sim.report.cards import sentences, table
from sim.report.input_notes import note_blocks
from sim.report.page import Block, Callout, Command, Grid, Page, Section
from sim.runs.manifest import InputNotes
from sim.studies.cards.findings import CardRow, CardStudy

MOST_TOLD, MOST_PRINTED = 4, 25
# With more stalled games than this, results describe games that nobody finished. Assumed.
MANY_STALLS = 0.1
_PRINTED = ("Card", "Verdict", "Cost", "Worth", "Loss if barred", "Swing", "Unanswered", "Taken", "Fix")


def lead_blocks(study: CardStudy) -> list[Block]:
    blocks: list[Block] = [
        *note_blocks(study.input_notes),
        *_warnings(study),
        sentences.counts_sentence(study),
    ]
    problems = _without_twins([row for row in study.cards if row.is_a_problem])
    told = [row for place, row in enumerate(problems) if place < MOST_TOLD or row.fix]
    for row in told:
        twins = f" The same goes for {sentences.few_of(row.identical_to)}." if row.identical_to else ""
        blocks.append(
            Callout(
                row.verdict, "unfair", sentences.sentence(study, row) + twins, sentences.advice(study, row)
            )
        )
        if row.fix:
            blocks.append(
                Command(command_line([word for own in row.fix.settings for word in ("--set", own)]))
            )
    for verdict in ("strong", "weak", "dead"):
        if others := [row.name for row in problems if row.verdict == verdict and row not in told]:
            blocks.append(f"Also {verdict}: {sentences.few_of(others)}.")
    chosen = {row.verdict for row in problems if row.method == "choice"}
    if {"strong", "dead"} <= chosen:
        blocks.append(
            "Fix the strong ones first, and study again: they may be what crowds the dead ones out."
        )
    blocks += [Callout("pair", "", sentences.pair_sentence(study, pair)) for pair in study.pairs]
    return [*blocks, *sentences.group_sentences(study), sentences.player_sentence(study)]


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
    if study.stalls > MANY_STALLS:
        text = f"{study.stalls:.0%} of these players’ games never reach an end, and are scored as they stood."
        blocks.append(Callout("stalls", "undecided", text, "Mend that first: it may distort every verdict."))
    return blocks


def terminal_blocks(study: CardStudy) -> list[Block]:
    listing = table.catalogue(study, has_links=False)
    columns = [place for place, name in enumerate(listing.header) if name in _PRINTED]
    rows = [[row[place].text for place in columns] for row in listing.rows[:MOST_PRINTED]]
    more = [f"… and {len(listing.rows) - len(rows):,} more in the report."] * (len(rows) < len(listing.rows))
    return [
        *lead_blocks(study),
        Grid([listing.header[place] for place in columns], rows),
        *more,
        _units(study),
    ]


def cards_page(study: CardStudy, has_links: bool) -> Page:
    sections = [
        Section(
            "All the cards",
            [*table.figures(study), _units(study), table.catalogue(study, has_links)],
            "cards",
        ),
        Section("How to read it", reading_blocks(study), is_folded=True),
        *[Section("To reproduce it", [Command(study.command)], is_folded=True)] * bool(study.command),
    ]
    subtitle = f"{study.about} {study.games:,} simulated games, seed {study.seed}."
    return Page(f"{study.game}: the cards", subtitle.strip(), lead_blocks(study), sections)


def brief_blocks(study: CardStudy) -> list[Block]:
    """For a section of a balance report, which has the notes on the inputs already."""
    lead = lead_blocks(replace(study, input_notes=InputNotes()))
    return [*lead, *table.figures(study)[:2], _units(study), table.catalogue(study, has_links=False)]


def _units(study: CardStudy) -> str:
    if all(row.method in ("turn-up", None) for row in study.cards):
        return f"Swing is in {study.score_unit}."
    if study.unit:
        return f"Worth is in {study.unit} a game, and more is better for the player."
    return "Worth is in percentage points of the chance to win: +10 turns 50% into 60%."


def reading_blocks(study: CardStudy) -> list[Block]:
    methods, margin = (
        {row.method for row in study.cards},
        f"{study.margin * sentences.scale_of(study):g} {sentences.unit_of(study)}",
    )
    likeness = [f"the same {study.kind_column}"] * bool(study.kind_column) + [
        f"about the same {' plus '.join(study.cost_columns)}"
    ] * bool(study.cost_columns)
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
