"""A balance study as the data of findings.json, which docs/balance.md describes."""

import math
from dataclasses import asdict
from typing import Any

from sim.analysis.estimates import Estimate
from sim.report.balance.parts import PARTS, statement_of
from sim.studies.balance.claims import Claim, Measure, Retest
from sim.studies.balance.findings import Finding
from sim.studies.balance.study import BalanceStudy


def study_data(study: BalanceStudy, command: str) -> dict[str, Any]:
    data = {
        "game": study.game.name,
        "title": study.game.title,
        "seed": study.seed,
        "margin": study.margin,
        "target": study.target and list(study.target),
        "command": command,
        **study.input_notes.model_dump(),
        "findings": [
            _finding(finding, study)
            | ({"to_settle": asdict(study.needs[place])} if place in study.needs else {})
            for place, finding in enumerate(study.findings)
        ],
        "too_slow": study.too_slow,
        "unasked": study.unasked,
        "look_up": [asdict(lookup) for lookup in study.lookups],
        "tables": [{"play": own.level, **asdict(own.summary)} for own in study.scenarios],
    }
    if study.minutes:
        data["minutes"] = [
            {"players": players, **_finite(own)} for players, own in study.minutes.by_players.items()
        ]
    for part in PARTS.values():
        data |= part.data(study.answers.get(part.question))
    return data | {"runs": {name: run.games for name, run in study.runs.items()}}


def _finite(minutes: Estimate) -> dict[str, float | None]:
    """A single playtest gives no interval."""
    return asdict(minutes) | ({} if math.isfinite(minutes.high) else {"low": None, "high": None})


def _finding(finding: Finding, study: BalanceStudy) -> dict[str, Any]:
    part, statement = PARTS[finding.question], statement_of(finding, study)
    data: dict[str, Any] = {
        "question": finding.question,
        "verdict": finding.verdict,
        "headline": statement.short,
        "sentence": statement.long,
        "about": finding.about,
    }
    if finding.doubt:
        data["doubt"] = asdict(finding.doubt)
    if finding.side_claims:
        data["side_claims"] = {
            name: {"verdict": claim.verdict, **_claim(claim)} for name, claim in finding.side_claims.items()
        }
    return data | part.finding_data(finding) | (_claim(finding.claim) if finding.claim else {})


def _claim(claim: Claim[Measure]) -> dict[str, Any]:
    data: dict[str, Any] = {"estimate": asdict(claim.measure.estimate), "limit": claim.measure.limit}
    data["unit"] = claim.measure.unit.name
    if testimony := claim.testimony:
        by_player = {name: asdict(own.estimate) for name, own in testimony.by_player.items()}
        data |= {"estimate": asdict(testimony.estimate), "by_player": by_player}
    if ledger := claim.ledger:
        readings = [_retest(retest) for retest in ledger.retests]
        data["ledger"] = {"standing": ledger.standing, "depends_on": ledger.depends_on, "readings": readings}
    return data


def _retest(retest: Retest) -> dict[str, Any]:
    data: dict[str, Any] = {"parameter": retest.parameter, "reading": retest.reading}
    if retest.measure:
        data |= {"estimate": asdict(retest.measure.estimate), "verdict": retest.measure.verdict}
        data["changes_games"] = retest.changes_games
    return data
