"""A finding is about the game only if it holds for each of the league's best players."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sim.analysis.estimates import ALPHA, mean_of
from sim.analysis.trainings import across_players
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.studies.balance.claims import Claim, Measure, Testimony
from sim.studies.balance.findings import Doubt, Finding, Reason
from sim.studies.balance.lab import Lab
from sim.studies.balance.ledger import games_needed, is_vague
from sim.studies.balance.question import Answers
from sim.studies.league.findings import League, Member
from sim.studies.league.roster import Roster


def hear_witnesses(lab: Lab, answers: Answers) -> None:
    """Each claim that was measured with the league's champion is measured again with the others."""
    league, roster, champion = lab.league, lab.roster, lab.champion
    if not (league and roster and champion):
        return
    witnesses = league.witnesses(champion)
    played = {
        own.claim: own.claim.probe.variants(lab.setting)
        for own in answers.findings()
        if own.claim and own.needs_witnesses and not own.claim.measure.stalls
    }
    asked = [own for own in played if witnesses[1:] and _seats(played[own], [champion]) and not is_vague(own)]
    runs = _in_runs(asked, answers.findings())
    needs = [len(played[claims[0]]) * max(map(games_needed, claims)) for claims in runs.values()]
    for place, (name, claims) in enumerate(runs.items()):
        with lab.working_on(name, needs[place] / sum(needs[place:])):
            lab.if_time_allows(name, partial(_hear, lab, roster, name, claims, witnesses))

    def revised(finding: Finding) -> Finding:
        claim = finding.claim
        if claim is None or finding.verdict == "undecided" or not _seats(played.get(claim, ()), witnesses):
            return finding
        if not (reason := _reason_to_doubt(claim, league, is_asked=claim in asked)):
            return finding
        claim.verdict = "undecided"
        return replace(finding, verdict="undecided", doubt=Doubt(finding.verdict, reason))

    answers.revise(revised)


def _seats(variants: Sequence[Variant], members: Sequence[Member]) -> bool:
    labels = {player.label for own in variants for player in (*own.line_up, *own.team_line_up)}
    return any(member.name in labels for member in members)


def _in_runs(
    claims: Sequence[Claim[Measure]], findings: Sequence[Finding]
) -> dict[str, list[Claim[Measure]]]:
    """Claims that can share their games, by the name of the run for them."""
    runs, names, counts = dict[str, list[Claim[Measure]]](), dict[object, str](), Counter[str]()
    for finding in findings:
        if finding.claim and finding.claim in claims:
            if (key := finding.claim.probe.games_key()) not in names:
                counts[finding.question] += 1
                names[key] = f"league-{finding.question.replace('_', '-')}-{counts[finding.question]}"
            runs.setdefault(names[key], []).append(finding.claim)
    return runs


def _hear(
    lab: Lab, roster: Roster, name: str, claims: Sequence[Claim[Measure]], witnesses: Sequence[Member]
) -> None:
    """The claims share their games. The first witness is the champion, who has played its own."""
    champion, own = witnesses[0], claims[0].probe.variants(lab.setting)
    variants, groups = list[Variant](), dict[Member, range]()
    for witness in witnesses[1:]:
        try:
            seated = [_in_place_of(champion, witness, variant, roster) for variant in own]
        except InputError:
            # An agent may refuse this number of players.
            continue
        groups[witness] = range(len(variants), len(variants) + len(seated))
        variants += seated
    if not variants:
        return
    # More games than the champion's own would hardly narrow the interval.
    run = lab.play(name, variants, enough_games=max(own.run.counts[0] if own.run else 0 for own in claims))
    for claim in claims:
        found = zip(groups, claim.probe.read(run, list(groups.values()), ALPHA), strict=True)
        claim.testimony = _testimony({champion: claim.measure} | {who: own for who, own in found if own})


def _in_place_of(champion: Member, witness: Member, variant: Variant, roster: Roster) -> Variant:
    player = roster.at_count(witness.name, variant.players).line_up[0]
    seated = variant.with_each_player(lambda own: player if own.label == champion.name else own)
    return replace(seated, name=f"{witness.name}: {variant.name}")


def _testimony(measures: dict[Member, Measure]) -> Testimony:
    level = [own.estimate for witness, own in measures.items() if witness.is_level]
    values: dict[bool, list[float]] = {True: [], False: []}
    for witness, own in measures.items():
        values[witness.kind == "training"].append(own.estimate.value)
    limits = next(iter(measures.values())).possible_range
    estimate = across_players(mean_of(level), values[True], values[False], limits)
    return Testimony(estimate, {witness.name: own for witness, own in measures.items()})


def _reason_to_doubt(claim: Claim[Measure], league: League, is_asked: bool) -> Reason | None:
    measure, testimony = claim.measure, claim.testimony
    if testimony and not _is_borne_out(measure, testimony):
        return "other players"
    if league.is_settled:
        return None
    with_better_play = measure.with_better_play(
        testimony.estimate if testimony else measure.estimate, league.room
    )
    is_unheard = is_asked and not testimony
    return "not settled" if is_unheard or not measure.holds_over(with_better_play) else None


def _is_borne_out(measure: Measure, testimony: Testimony) -> bool:
    others = testimony.by_player.values()
    is_contradicted = any(
        own.stalls or (own.verdict != "undecided" and measure.contradicts(own)) for own in others
    )
    return measure.holds_over(testimony.estimate) and not is_contradicted
