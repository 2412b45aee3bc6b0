"""Whether a simple strategy dominates the game."""

from sim.analysis.estimates import ALPHA, Estimate
from sim.studies.balance.findings import Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.line_ups import Cast
from sim.studies.balance.probes import Dominance, Edge, label_of
from sim.studies.balance.questions import measured, play_tournament, seated
from sim.studies.tournament import Standings

CHALLENGE_SHARE = 0.4


def strategy_findings(lab: Lab, cast: Cast, share: float) -> tuple[list[Finding], Standings | None]:
    """A strategy dominates if it pays against every other, and the strongest agent gains nothing on it."""
    if len(cast.strategies) < 2:
        lab.skip(share)
        return [], None
    labels = [label_of(lab.setting.changed(changes).variant()) for changes in cast.strategies]
    challenger = label_of(lab.setting.changed(cast.challenger).variant()) if cast.challenger else None
    kept = share * CHALLENGE_SHARE if challenger and challenger not in labels else 0.0
    run, standings = play_tournament(lab, "strategies", cast.strategies, share - kept)
    pairs = _telling_pairs(standings, labels, challenger)
    best = pairs[0][0]
    # The pairs were chosen by their results, so the intervals allow for every pair of the tournament.
    alpha = ALPHA * len(pairs) / (len(labels) * (len(labels) - 1))
    facts = {
        "lone": labels[best],
        "labels": labels,
        "strongest": challenger if challenger in labels else None,
        "exploit": _exploit(standings, label_of(lab.setting.variant()), lab.margin),
    }
    probe = Dominance(cast.strategies, pairs, lab.margin)
    (found,) = measured("strategy", lab, probe, run, seated(run, pairs), alpha, **facts)
    if found.verdict == "fair" or not kept or cast.challenger is None:
        lab.skip(kept)
        return [found], standings

    answer = Edge([cast.challenger, cast.strategies[best]], [(0, 1)], lab.margin)
    run = lab.play("challenge", answer.variants(lab.setting), kept)
    group = list(range(len(run.counts)))
    (challenge,) = measured("strategy", lab, answer, run, group, lone=challenger, field=labels[best])
    if challenge.verdict == "fair":
        return [challenge], standings
    found.facts |= {"challenger": challenger, "challenge": challenge.measure}
    if challenge.verdict == "undecided":
        found.verdict = "undecided"
    return [found], standings


def _exploit(standings: Standings, usual: str, margin: float) -> tuple[str, Estimate] | None:
    """The strategy that gains most among the usual players, if it clearly gains more than the margin."""
    shares = [(name, rivals[usual]) for name, rivals in standings.head_to_head.items() if usual in rivals]
    paying = [(name, share) for name, share in shares if share.low > 1 / standings.players + margin]
    return max(paying, key=lambda pair: pair[1].value, default=None)


def _telling_pairs(standings: Standings, labels: list[str], strongest: str | None) -> list[tuple[int, int]]:
    """The best strategy with every rival, then each other strategy with its hardest."""
    # That the most skilful agent wins is skill, and no fault: it is a rival, but not a candidate.
    shares = {label: rivals for label, rivals in standings.head_to_head.items() if label != strongest}
    hardest = {
        label: min((s.value, rival) for rival, s in rivals.items()) for label, rivals in shares.items()
    }
    best = max(hardest, key=lambda label: hardest[label][0])
    named = [(best, rival) for rival in shares[best]]
    named += [(label, rival) for label, (_, rival) in hardest.items() if label != best]
    return [(labels.index(lone), labels.index(rival)) for lone, rival in named]
