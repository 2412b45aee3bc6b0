"""The questions that every balance study asks. Each plays its runs and returns its findings."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from sim.analysis.estimates import ALPHA, Verdict
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.model.parameters import Values
from sim.results.summary import VariantSummary, summarise
from sim.runs.stored import StoredRun
from sim.studies.balance.findings import Finding, Question
from sim.studies.balance.lab import Lab
from sim.studies.balance.line_ups import Cast
from sim.studies.balance.probes import (
    BadEndings,
    Edge,
    HalfwayLeader,
    Meetings,
    Probe,
    SeatGap,
    SetUp,
    label_of,
)
from sim.studies.tournament import Contestant, Standings, read_standings, schedule


@dataclass(frozen=True)
class Cell:
    """One player count at one level of play."""

    level: str
    changes: Values
    run: StoredRun
    index: int
    summary: VariantSummary
    about: str


def describe_table(table: Variant) -> str:
    return f"{table.players} {label_of(table)} players"


def play_cells(lab: Lab, cast: Cast, share: float) -> list[Cell]:
    """The study's own setting comes first."""
    base = lab.setting.variant()
    levels: dict[str, Values] = {"usual": {}}
    ends = {"weak": cast.ladder[0], "strong": cast.ladder[-1]} if len(cast.ladder) > 1 else {}
    for level, changes in ends.items():
        if label_of(lab.setting.changed(changes).variant()) != label_of(base):
            levels[level] = changes
    counts = dict.fromkeys([base.players, *range(base.game.players.low, base.game.players.high + 1)])
    cells = []
    for level, changes in levels.items():
        tables = []
        for players in counts:
            try:
                tables.append(
                    lab.setting.changed({**changes, "players": players}).variant(f"{players} players")
                )
            except InputError:
                # Rules that list a value for each seat fit one player count only.
                continue
        run = lab.play(f"seats-{level}", tables, share / len(levels))
        summaries = summarise(run, lab.margin, compare=False, alpha=ALPHA / len(levels))
        cells += [
            Cell(level, {**changes, "players": table.players}, run, index, summary, describe_table(table))
            for index, (table, summary) in enumerate(zip(tables, summaries, strict=True))
        ]
    return cells


def seat_findings(lab: Lab, cells: list[Cell]) -> list[Finding]:
    """The study's own table, and the worst of the others if it is not shown fair."""
    others = [cell for cell in cells[1:] if cell.summary.verdict != "fair"]
    # A fault among able players matters more to a designer than a larger one among weak players.
    others.sort(
        key=lambda c: (
            c.summary.verdict == "unfair",
            c.level != "weak",
            c.summary.gap.low,
            c.summary.gap.value,
        )
    )
    findings = []
    for cell in (cells[0], *others[-1:]):
        probe = SeatGap(cell.changes, lab.margin)
        alpha = ALPHA / len({other.level for other in cells}) / len(cell.run.counts)
        findings += measured("seats", lab, probe, cell.run, [cell.index], alpha, cell=cell)
    return findings


def course_findings(lab: Lab, cells: list[Cell]) -> list[Finding]:
    """The lead and the endings at the study's own table; and at the worst other, where only others fail."""
    probes: dict[Question, Callable[[Values], Probe]] = {
        "leader": HalfwayLeader,
        "stalls": partial(BadEndings, of_stalls=True),
        "ties": partial(BadEndings, of_stalls=False),
    }
    if not lab.setting.game.tracks_lead:
        del probes["leader"]
    # That weak players fail to finish is no fault of the game.
    others = [cell for cell in cells[1:] if cell.level != "weak"]
    findings: list[Finding] = []
    for question, probe_of in probes.items():
        usual = measured(question, lab, probe_of(cells[0].changes), cells[0].run, [cells[0].index])
        findings += usual
        if any(finding.verdict == "unfair" for finding in usual):
            continue
        faults = []
        for _, grouped in itertools.groupby(others, key=lambda cell: cell.level):
            level = list(grouped)
            measures = probe_of({}).read(level[0].run, [[cell.index] for cell in level], ALPHA / len(others))
            faults += [
                Finding(question, "unfair", cell.about, measure, probe=probe_of(cell.changes))
                for cell, measure in zip(level, measures, strict=True)
                if measure and measure.verdict == "unfair"
            ]
        findings += sorted(faults, key=lambda finding: finding.severity)[:1]
    return findings


def skill_findings(lab: Lab, cast: Cast, share: float) -> tuple[list[Finding], Standings | None]:
    if len(cast.ladder) < 2:
        lab.skip(share)
        return [], None
    run, standings = play_tournament(lab, "ladder", cast.ladder, share)
    labels = run.manifest.study["tournament"]["contestants"]
    # A ladder's order is a guess: the top-rated player meets the first, or the last-rated if it is the first.
    top, *_, bottom = (labels.index(standing.name) for standing in standings.standings)
    pair = (top, 0 if top else bottom)
    probe, alpha = Edge(cast.ladder, [pair], lab.margin), ALPHA / (2 * (len(labels) - 1))
    facts = {"lone": labels[pair[0]], "field": labels[pair[1]]}
    return measured("skill", lab, probe, run, seated(run, [pair]), alpha, **facts), standings


def set_up_findings(lab: Lab, share: float) -> list[Finding]:
    if lab.setting.game.setup is None:
        lab.skip(share)
        return []
    probe = SetUp()
    run = lab.play("set-up", probe.variants(lab.setting), share)
    return measured("set_up", lab, probe, run, list(range(len(run.counts))))


def component_findings(lab: Lab) -> list[Finding]:
    if not (checks := lab.setting.game.checks(lab.setting.variant().values)):
        return []
    answers = {check.agrees for check in checks if not check.what_if}
    verdict: Verdict = "unfair" if False in answers else "fair" if True in answers else "undecided"
    return [Finding("components", verdict, "no players", facts={"checks": checks})]


def measured(
    question: Question,
    lab: Lab,
    probe: Probe,
    run: StoredRun,
    group: list[int],
    alpha: float = ALPHA,
    **facts: object,
) -> list[Finding]:
    (measure,) = probe.read(run, [group], alpha)
    if measure is None:
        return []
    table = probe.variants(lab.setting)[0]
    about = describe_table(table)
    if isinstance(probe, Meetings):
        about = f"one {facts['lone']} player at a table of {table.players}"
        facts["seats"] = table.players
    return [Finding(question, measure.verdict, about, measure, facts, probe)]


def play_tournament(lab: Lab, name: str, players: list[Values], share: float) -> tuple[StoredRun, Standings]:
    tables = [lab.setting.changed(changes).variant() for changes in players]
    contestants = [Contestant(label_of(table), table) for table in tables]
    variants, plan = schedule(contestants)
    run = lab.play(name, variants, share, {"tournament": plan})
    standings = read_standings(run)
    assert standings is not None
    return run, standings


def seated(run: StoredRun, pairs: Sequence[tuple[int, int]]) -> list[int]:
    """A tournament's variants for these (lone, field) pairs."""
    meetings = {(a, b): names for a, b, names in run.manifest.study["tournament"]["meetings"]}
    return [run.index_of(name) for pair in pairs for name in meetings[pair]]
