"""Mistakes in the plain Python of a user's file get their line, like those in its compiled functions."""

import pytest

from tests.helpers import answer, edit, evenhand, refusal, write_own_files

END = "apply=apply,\n"


def with_audit(body):
    return END, f"{END}    audit=lambda values: [{body}],\n"


@pytest.fixture(autouse=True)
def own_files():
    write_own_files()
    edit("mine/race.py", "import Column", "import Check, Column")


@pytest.mark.parametrize(
    ("command", "change", "words"),
    [
        ("run", ('values["die"]', 'values["dye"]'), ["race.py, line 11", "KeyError: 'dye'"]),
        ("run", ('values["die"]', "values.die"), ["race.py, line 11", 'write values["die"]']),
        ("run", ('"games", 12', '"games", lambda known: known.players'), ["line", 'values["players"]']),
        ("run", ('return {"faces": [1, 2, 3]}', "pass"), ["must return a dict that fills faces"]),
        ("audit", with_audit('Check("a", "b", "c")'), ["race.py, line", "agrees"]),
        ("audit", with_audit('("a", "b", "c", True)'), ["must yield Check("]),
    ],
)
def test_a_mistake_is_refused_with_its_place(command, change, words):
    edit("mine/race.py", *change)
    message = refusal(f"{command} mine/race.py")
    assert [word for word in words if word not in message] == []


def test_a_check_may_hold_numbers():
    edit("mine/race.py", *with_audit('Check("Twelve", "box", values["games"], np.int8(12) == 12)'))
    (check,) = answer("audit mine/race.py")["checks"]
    assert (check["computed"], check["agrees"]) == ("12", True)
    assert "Twelve" in evenhand("audit mine/race.py").stdout


def test_our_own_fault_is_not_blamed_on_the_user(monkeypatch):
    monkeypatch.setattr("sim.api.catalogue.describe_parameters", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        evenhand("rules mine/race.py")


def test_check_tries_a_users_agent_at_the_rules_extremes():
    edit("mine/bold.py", "    return int(", "    me.actions[rules.games] = 0\n    return int(")
    output = evenhand("check mine/race.py --agents mine/bold.py", status=1).stdout
    assert "FAILED: mine/bold.py: plays at the rules' extremes" in output
    assert "bold.py, line 4" in output
