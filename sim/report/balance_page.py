"""The page of a balance study: findings first, then the evidence for each."""

from collections import Counter
from collections.abc import Sequence

from sim.engine.engine import Mode
from sim.report import balance_words, comparison, figures, strength, words
from sim.report.assumptions import assumption_blocks, audit_grid
from sim.report.ledger_section import ledger_section
from sim.report.page import Block, Callout, Command, Curves, Figure, Grid, Page, Section
from sim.report.replay_page import replay_links
from sim.results import profiles
from sim.studies.balance import Study
from sim.studies.balance.findings import Finding
from sim.studies.balance.questions import Cell

_ANCHORS = {"set_up": "skill", "stalls": "endings", "ties": "endings"}


def callouts(study: Study) -> list[Block]:
    return [
        Callout(
            balance_words.badge(finding),
            "" if finding.question == "change" else finding.verdict,
            balance_words.sentence(finding),
            balance_words.ledger_sentence(finding),
            _ANCHORS.get(finding.question, finding.question),
        )
        for finding in study.findings
    ]


def balance_page(study: Study, command: str, mode: Mode) -> Page:
    lab, usual = study.lab, study.cells[0]
    manifest = usual.run.manifest
    games = sum(sum(run.counts) for run in lab.runs.values())
    runs = [
        [name, str(len(r.counts)), f"{r.counts[0]:,}", str(r.manifest.seed)] for name, r in lab.runs.items()
    ]
    sections = [
        _seats(study),
        _skill(study),
        _strategy(study),
        _leader(study),
        _endings(study),
        _components(study),
        _changes(study),
        ledger_section(study),
        Section("Games to watch", replay_links(usual.run, usual.index, lab.folder, "originals", mode)),
        Section("What this rests on", assumption_blocks(manifest.game, manifest.variants[usual.index])),
        Section(
            "To reproduce it",
            [
                Command(command),
                "Each folder under runs/ is an ordinary run. "
                + (
                    ""
                    if lab.games
                    else "Their sizes followed the clock, so a repeat differs within the intervals."
                ),
                Grid(["Run", "Variants", "Games each", "Seed"], runs, "The runs", folded=True),
            ],
        ),
    ]
    subtitle = (
        f"{manifest.game.about} {games:,} simulated games, rules version {manifest.game.rules_version}."
    )
    return Page(f"{manifest.game.name}: balance study", subtitle.strip(), callouts(study), sections)


def _about(study: Study, *questions: str) -> list[Finding]:
    return [finding for finding in study.findings if finding.question in questions]


def _limit_figure(title: str, findings: Sequence[Finding]) -> Figure:
    rows = [(finding.about, finding.measure.estimate) for finding in findings if finding.measure]
    marks = [(finding.measure.limit, "Limit") for finding in findings[:1] if finding.measure]
    return figures.shares_figure(title, rows, balance_words.AXES[findings[0].question], marks)


def _player(cell: Cell) -> str:
    seat = cell.summary.seats[0]
    return f"{cell.level}: {words.person(seat.agent, seat.skill)}"


def _seats(study: Study) -> Section:
    cells = sorted(study.cells, key=lambda cell: cell.summary.players)
    verdicts = Counter(cell.summary.verdict for cell in cells)
    tallies = [f"{count} {verdict}" for verdict, count in verdicts.most_common()]
    title = f"Of {words.counted(len(cells), 'table')} tried: {words.listed(tallies)}"
    axis, marks = balance_words.AXES["seats"], [(study.lab.margin, "Margin")]
    rows = [(f"{cell.summary.players} players, {_player(cell)}", cell.summary.gap) for cell in cells]
    overview = figures.shares_figure(title, rows, axis, marks)
    if len({cell.summary.players for cell in cells}) > 1:
        series = {
            name: [(c.summary.players, c.summary.gap) for c in cells if _player(c) == name]
            for name in dict.fromkeys(map(_player, cells))
        }
        overview = Figure(title, Curves(dict(series), "Players", axis, marks), overview.numbers)
    shares = [
        [
            str(c.summary.players),
            _player(c),
            f"{c.summary.games:,}",
            c.summary.verdict,
            "; ".join(words.percent(s.win_share) for s in c.summary.seats),
        ]
        for c in cells
    ]
    blocks: list[Block] = [
        overview,
        *(figures.seats_figure(f.facts["cell"].summary) for f in _about(study, "seats")),
    ]
    blocks.append(
        Grid(["Players", "Play", "Games", "Verdict", "Win share by seat"], shares, "Every table", True)
    )
    return Section(balance_words.QUESTIONS["seats"], blocks, "seats")


def _skill(study: Study) -> Section:
    blocks: list[Block] = []
    if study.ladder:
        blocks += [strength.ratings_figure(study.ladder), strength.head_to_head_figure(study.ladder)]
    for finding in _about(study, "set_up"):
        assert finding.measure is not None
        facts = finding.measure.facts
        rows = [("From the seat alone", facts["blind"]), ("Knowing the deal", facts["informed"])]
        title = f"Knowing the deal adds {words.points(finding.measure.estimate)} to predicting the winner"
        note = "Each deal was played ten times, and two were held out. A perfect predictor would do better."
        blocks.append(figures.shares_figure(title, rows, "Held-out games predicted (%)", note=note))
    if not _about(study, "set_up"):
        blocks.append("Every game starts from the same position, so the set-up predicts nothing.")
    return Section(balance_words.QUESTIONS["skill"], blocks, "skill")


def _strategy(study: Study) -> Section:
    blocks: list[Block] = ["The game offers no two strategies to compare."]
    if study.strategies:
        blocks = [strength.head_to_head_figure(study.strategies), strength.ratings_figure(study.strategies)]
        blocks.append(strength.cycle_sentence(study.strategies))
    return Section(balance_words.QUESTIONS["strategy"], blocks, "strategy")


def _leader(study: Study) -> Section:
    usual, findings = study.cells[0], _about(study, "leader")
    blocks: list[Block] = ["No seat leads alone at half-way, or scores say nothing until the end."]
    unit = usual.run.manifest.game.score_unit
    terms = {("The winning margin in score", unit): profiles.winning_lead(usual.run, usual.index)}
    if findings and (measure := findings[0].measure):
        title = f"The half-way leader wins {words.percent(measure.estimate)} with {findings[0].about}"
        blocks = [f"One seat leads alone at half-way in {words.percent(measure.facts['led'])} of games."]
        blocks.append(_limit_figure(title, findings))
        terms["The lead changes hands", "times"] = "lead_changes"
    for (subject, unit), term in terms.items():
        is_whole = term == "lead_changes" or not study.lab.setting.game.fractional_scores
        if histogram := profiles.histogram(usual.run, usual.index, [term], is_whole):
            blocks.append(figures.histogram_figure(subject, histogram, unit))
    return Section(balance_words.QUESTIONS["leader"], blocks, "leader")


def _endings(study: Study) -> Section:
    usual = study.cells[0]
    run, summary, unit = usual.run, usual.summary, usual.run.manifest.game.length_unit
    text = f"These games are between {words.who_played(summary)}."
    if study.choices:
        text += f" A decision offers {words.amount(study.choices, 'legal actions')} on average."
    flags = [c for c in run.manifest.columns if c.name.startswith("tie_break") and c.type == "bool"]
    for _, decided in profiles.averages(run, usual.index, flags[:1]):
        text += f" The tie-break decides {words.percent(decided)} of them."
    rows = [
        [
            str(c.summary.players),
            _player(c),
            words.figure(c.summary.length),
            *map(words.percent, (c.summary.ties, c.summary.stalls)),
        ]
        for c in study.cells
    ]
    blocks: list[Block] = [text, *figures.length_figures(run, usual.index), figures.endings_figure(summary)]
    for question, subject in (("ties", "end level"), ("stalls", "stall")):
        if (findings := _about(study, question)) and (measure := findings[0].measure):
            title = f"{words.percent(measure.estimate)} of games {subject} with {findings[0].about}"
            blocks.append(_limit_figure(title, findings))
    blocks += figures.game_figures(run, usual.index)
    blocks.append(
        Grid(["Players", "Play", f"Length ({unit})", "Shared wins", "Stalls"], rows, "Every table", True)
    )
    return Section("Does it end well?", blocks, "endings")


def _components(study: Study) -> Section:
    grids: list[Block] = [audit_grid(finding.facts["checks"]) for finding in _about(study, "components")]
    return Section(
        balance_words.QUESTIONS["components"], grids or ["The game declares no checks."], "components"
    )


def _changes(study: Study) -> Section:
    blocks: list[Block] = ["The game declares no parameter that could be changed."]
    if study.changes:
        unit, margin = study.lab.setting.game.length_unit, study.lab.margin
        blocks = [f"Each change was played on the same deals, by {words.who_played(study.changes[0])}."]
        blocks += comparison.sections(study.changes, margin, unit)[0].blocks
        blocks += [block for block in comparison.lead(study.changes, margin, unit) if isinstance(block, Grid)]
    return Section(balance_words.QUESTIONS["change"], blocks, "change")
