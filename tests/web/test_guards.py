"""What the table refuses. Each refusal says why, and changes nothing."""

import json

import pytest

import sim
from tests.web.tables import Visitor, table


@pytest.fixture(scope="module")
def two_people(tmp_path_factory):
    with table("love_letter", tmp_path_factory.mktemp("guards") / "out", seats=[1, 2], players=2) as running:
        for seat in (0, 1):
            running.visitor(seat).state()
        yield running


@pytest.fixture
def unchanged(two_people):
    def everything():
        return [
            two_people.visitor(seat).state() for seat in (0, 1)
        ], two_people.host.game.sitting.model_dump()

    before = everything()
    yield two_people
    assert everything() == before


def test_it_listens_on_loopback_and_its_tokens_are_long_and_differ(two_people):
    assert two_people.door.listener.getsockname()[0] == "127.0.0.1"
    tokens = {two_people.link(seat).rpartition("/")[2] for seat in (None, 0, 1)}
    assert len(tokens) == 3 and {len(own) for own in tokens} == {32}
    stored = "".join(path.read_text() for path in two_people.host.home.iterdir())
    assert not any(token in stored for token in tokens)


@pytest.mark.parametrize("path", ["/", "/" + "0" * 32, "/%C3%A9/state", "/../table.json", "/table.json"])
def test_nothing_is_served_without_a_token(two_people, path):
    status, text = Visitor(two_people.door.address).request("GET", path)
    assert (status, "no seat at this link" in text) == (404, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.invalid"},
        {"Host": "127.0.0.1.elsewhere.invalid:80"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "iframe"},
    ],
    ids=str,
)
def test_other_sites_and_host_names_are_refused(unchanged, headers):
    visitor = unchanged.visitor(0)
    screen = visitor.state()["screen"]
    move = json.dumps({"do": "choose", "seat": 0, "turn": screen["turn"], "action": 0})
    assert visitor.request("POST", "/command", move, Content_Type="application/json", **headers)[0] == 403
    assert [visitor.request("GET", path, **headers)[0] for path in ("", "/state?seat=0")] == [403, 403]


def test_a_link_may_be_followed_from_anywhere(two_people):
    headers = {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "document", "Host": "localhost:9"}
    assert two_people.visitor(0).request("GET", "", **headers)[0] == 200


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"turn": "earlier"}, 409, "moved on"),
        ({"action": 99}, 422, "not one of your options"),
        ({"action": -1}, 422, "not one of your options"),
        ({"action": 10**40}, 422, "not one of your options"),
        ({"action": "0"}, 400, "Cannot read action"),
        ({"action": True}, 400, "Cannot read action"),
        ({"watched": -1}, 400, "Cannot read watched"),
        ({"seat": 1}, 403, "does not play seat 2"),
        ({"do": "run"}, 400, "Cannot read"),
        ({"turn": "x" * 10_000}, 413, "bytes at most"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_move_is_refused(unchanged, change, status, words):
    visitor = unchanged.visitor(0)
    answer = visitor.send(
        **{"do": "choose", "seat": 0, "turn": visitor.state()["screen"]["turn"], "action": 0} | change
    )
    assert answer[0] == status and words in answer[1]


@pytest.mark.parametrize("body", [b"", b"{", b"\xff\xfe", b"[" * 5000, b"null"])
def test_what_is_no_command_is_refused(unchanged, body):
    visitor = unchanged.visitor(0)
    assert visitor.request("POST", "/command", body, Content_Type="application/json")[0] == 400
    assert visitor.request("POST", "/command", body, Content_Type="text/plain")[0] == 415


def test_a_seat_can_neither_move_out_of_turn_nor_help_itself(unchanged):
    second, first = unchanged.visitor(1), unchanged.visitor(0)
    state = second.state()
    assert second.send(do="choose", seat=1, turn=state["screen"]["turn"], action=0) == (
        409,
        "It is not your turn.",
    )
    for what in ("undo", "hint"):
        assert first.send(do=what, seat=0, turn=first.state()["screen"]["turn"])[0] == 403
    assert second.send(do="start", game=state["game"])[0] == 403
    assert second.send(do="take back", seat=0)[0] == 403
    assert second.send(do="name", seat=0, name="Ana")[0] == 403


def test_no_link_shows_a_seat_that_has_its_own(unchanged):
    for visitor in (unchanged.visitor(1), unchanged.visitor()):
        assert "screen" not in visitor.state(seat=0)
        assert visitor.request("GET", "/moment?seat=0&number=0")[0] == 403
    assert "host" not in unchanged.visitor(1).state()
    assert unchanged.visitor(1).request("GET", "/moment?seat=1&number=99")[0] == 409
    assert unchanged.visitor(1).request("GET", "/state?seat=-1")[0] == 400


def test_a_browser_cannot_name_a_file_as_an_agent(unchanged, tmp_path):
    (agent := tmp_path / "agent.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    visitor = unchanged.visitor()
    for name in (str(agent), f"ismcts:rollout={agent}"):
        answer = visitor.send(
            do="start", game=visitor.state()["game"], seats=[{"agent": None}, {"agent": name}]
        )
        assert answer[0] == 422 and "not on offer" in answer[1]
    assert not (tmp_path / "ran").exists()


def test_a_seat_that_is_taken_back_loses_its_link(market, out):
    with table(market, out, seats=[1, 2]) as running:
        (second := running.visitor(1)).state()
        second.do("name", seat=1, name="Bea")
        assert running.visitor().state()["mine"] == [0]
        running.visitor().do("take back", seat=1)
        assert second.request("GET", "/state?seat=1")[0] == 404
        status, text = second.request("GET", "", Accept="text/html")
        assert status == 404 and "no seat at this link" in text and "{" not in text
        state = running.visitor().state()
        assert (state["mine"], state["seats"][1]["name"]) == ([0, 1], "")


@pytest.mark.parametrize("game", ["quix", "crazy_mix"])
def test_a_race_says_why_it_has_no_table(game, out):
    with pytest.raises(sim.InputError, match="played in real time"):
        sim.play(game, web=True, out=out)
    assert not out.exists()


def test_bad_flags_and_folders_are_refused(market, out, tmp_path):
    with pytest.raises(sim.InputError, match="Add --web"):
        sim.play("pig", out=out)
    with pytest.raises(sim.InputError, match="not empty"):
        sim.play("pig", web=True, out=tmp_path)
    with table(market, out) as running:
        with pytest.raises(sim.InputError, match="running in"):
            sim.play(market, web=True, out=out)
        with pytest.raises(sim.InputError, match="is in use"):
            sim.play(market, web=True, out=tmp_path / "other", port=running.door.port)
    with pytest.raises(sim.InputError, match="playtests of market, not pig"):
        sim.play("pig", web=True, out=out)
    with pytest.raises(sim.InputError, match="No game has been finished"):
        sim.load(out)
