"""The questions that every balance study asks. Each plays its runs and returns its findings."""

from dataclasses import dataclass

from sim.analysis.estimates import ALPHA, Verdict
from sim.core.errors import InputError
from sim.core.parameters import Values
from sim.core.variant import Variant
from sim.runs.stored import StoredRun
from sim.studies.balance.cast import Cast
from sim.studies.balance.findings import Finding, Question
from sim.studies.balance.lab import Lab
from sim.studies.balance.probes import BadEndings, Edge, HalfwayLeader, Probe, SeatGap, SetUp, label_of
from sim.studies.summary import VariantSummary, summarise
from sim.studies.tournament import Contestant, Standings, read_standings, schedule, thinking_times


@dataclass(frozen=True)
class Cell:
    """One player count at one level of play."""

    level: str
    changes: Values
    run: StoredRun
    index: int
    summary: VariantSummary


def describe_table(table: Variant) -> str:
    return f"{table.players} {label_of(table)} players"


def play_cells(lab: Lab, cast: Cast, share: float) -> list[Cell]:
    """The study's own setting comes first."""
    base = lab.setting.variant()
    levels: dict[str, Values] = {"usual": {}}
    for level, changes in (("weak", cast.ladder[0]), ("strong", cast.ladder[-1])):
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
        cells += [Cell(level, {**changes, "players": s.players}, run, i, s) for i, s in enumerate(summaries)]
    return cells


def seat_findings(lab: Lab, cells: list[Cell]) -> list[Finding]:
    """The study's own table, and the worst of the others if it is not shown fair."""
    others = [cell for cell in cells[1:] if cell.summary.verdict != "fair"]
    worst = [max(others, key=lambda cell: (cell.summary.gap.low, cell.summary.gap.value))] if others else []
    findings = []
    for cell in (cells[0], *worst):
        probe = SeatGap(cell.changes, lab.margin)
        alpha = ALPHA / len({other.level for other in cells}) / len(cell.run.counts)
        findings += _finding("seats", lab, probe, cell.run, [cell.index], alpha, cell=cell)
    return findings


def course_findings(lab: Lab, cells: list[Cell]) -> list[Finding]:
    """The lead and the endings at the study's own table, and under strong play where only that fails."""
    strong = [c for c in cells if c.level == "strong" and c.summary.players == cells[0].summary.players]

    def probes(cell: Cell) -> dict[Question, Probe]:
        lead: dict[Question, Probe] = (
            {"leader": HalfwayLeader(cell.changes)} if lab.setting.game.tracks_lead else {}
        )
        return lead | {"stalls": BadEndings(cell.changes, True), "ties": BadEndings(cell.changes, False)}

    findings: list[Finding] = []
    for cell in (cells[0], *strong):
        faults = {finding.question for finding in findings if finding.verdict == "unfair"}
        for question, probe in probes(cell).items():
            found = _finding(question, lab, probe, cell.run, [cell.index], cell=cell)
            findings += [
                f for f in found if cell is cells[0] or (f.verdict == "unfair" and question not in faults)
            ]
    return findings


def skill_findings(lab: Lab, cast: Cast, share: float) -> tuple[list[Finding], Standings | None]:
    if len(cast.ladder) < 2:
        lab.skip(share)
        return [], None
    run, standings = _tournament(lab, "ladder", cast.ladder, share)
    # The ladder's own order is a guess for a user's game, so the top-rated player meets the first.
    labels = run.manifest.study["tournament"]["contestants"]
    top = next(labels.index(s.name) for s in standings.standings if s.name != labels[0])
    probe = Edge(cast.ladder[top], [cast.ladder[0]], lab.margin, is_wanted=True)
    alpha = ALPHA / (len(labels) - 1)
    found = _finding(
        "skill", lab, probe, run, _seatings(run, top, [0]), alpha, lone=labels[top], others=[labels[0]]
    )
    return found, standings


def set_up_findings(lab: Lab, share: float) -> list[Finding]:
    if lab.setting.game.setup is None:
        lab.skip(share)
        return []
    probe = SetUp()
    run = lab.play("set-up", probe.variants(lab.setting), share)
    return _finding("set_up", lab, probe, run, list(range(len(run.counts))))


def strategy_findings(lab: Lab, cast: Cast, share: float) -> tuple[list[Finding], Standings | None]:
    """A strategy dominates if it pays against every other, and the strongest agent gains nothing on it."""
    if len(cast.strategies) < 2:
        lab.skip(share)
        return [], None
    run, standings = _tournament(lab, "strategies", cast.strategies, share * 0.6)
    labels = run.manifest.study["tournament"]["contestants"]
    challenger = _label(lab, cast.challenger)
    # That the most skilful agent wins is skill, and no fault: it is a rival, but not a candidate.
    candidates = [place for place, label in enumerate(labels) if label != challenger]
    best = max(candidates, key=lambda p: min(e.value for e in standings.head_to_head[labels[p]].values()))
    rest = [place for place in range(len(labels)) if place != best]
    probe = Edge(
        cast.strategies[best], [cast.strategies[place] for place in rest], lab.margin, is_wanted=False
    )
    facts = {"lone": labels[best], "others": [labels[place] for place in rest]}
    found = _finding("strategy", lab, probe, run, _seatings(run, best, rest), ALPHA / len(labels), **facts)
    if found[0].verdict == "fair" or challenger is None or challenger in labels:
        lab.skip(share * 0.4)
        return found, standings
    answer = Edge(cast.challenger, [cast.strategies[best]], lab.margin, is_wanted=True)
    run = lab.play("challenge", answer.variants(lab.setting), share * 0.4)
    facts = {"lone": challenger, "others": [labels[best]], "is_challenge": True}
    (challenge,) = _finding("strategy", lab, answer, run, list(range(len(run.counts))), **facts)
    if challenge.verdict == "fair":
        return [challenge], standings
    found[0].facts |= {"challenger": challenger, "challenge": challenge.measure}
    if challenge.verdict == "undecided":
        found[0].verdict = "undecided"
    return found, standings


def component_findings(lab: Lab) -> list[Finding]:
    game = lab.setting.game
    if not (checks := list(game.audit(lab.setting.variant().values)) if game.audit else []):
        return []
    verdict: Verdict = "unfair" if any(check.agrees is False for check in checks) else "fair"
    return [Finding("components", verdict, "no players", facts={"checks": checks})]


def _finding(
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
    if isinstance(probe, Edge):
        about = f"one {facts['lone']} player at a table of {table.players}"
    return [Finding(question, measure.verdict, about, measure, facts, probe)]


def _tournament(lab: Lab, name: str, players: list[Values], share: float) -> tuple[StoredRun, Standings]:
    tables = [lab.setting.changed(changes).variant() for changes in players]
    contestants = [Contestant(label_of(table), table) for table in tables]
    variants, plan = schedule(contestants)
    plan["seconds"] = thinking_times(contestants, lab.compute.mode)
    run = lab.play(name, variants, share, {"tournament": plan})
    standings = read_standings(run)
    assert standings is not None
    return run, standings


def _seatings(run: StoredRun, lone: int, fields: list[int]) -> list[int]:
    meetings = {(a, b): names for a, b, names in run.manifest.study["tournament"]["meetings"]}
    return [run.index_of(name) for field in fields for name in meetings[lone, field]]


def _label(lab: Lab, changes: Values) -> str | None:
    try:
        return label_of(lab.setting.changed(changes).variant())
    except InputError:
        return None
