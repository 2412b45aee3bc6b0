"""Games at the table, played as a page would."""

import json

import pytest

import sim
from sim.runs import playtests
from sim.runs.manifest import read_manifest
from tests.boards.scripts import write
from tests.web.tables import table


def without_identifiers(state):
    screen = {key: value for key, value in state["screen"].items() if key not in ("game", "turn")}
    return json.dumps(screen, sort_keys=True)


@pytest.mark.parametrize(
    "game",
    [
        pytest.param(
            name, marks=[] if name in ("tic_tac_toe", "pig", "love_letter") else [pytest.mark.extended]
        )
        for own in sim.list_games().summary()["games"]
        if (name := own["name"]) not in ("quix", "crazy_mix")
    ],
)
def test_each_turn_based_game_is_played_stored_and_replayed(game, out):
    with table(game, out, jit=game == "crystallized", agents="random") as running:
        visitor, turns = running.visitor(), iter(range(10**6))

        def option():
            menu = visitor.state()["screen"]["menu"]
            assert all(own["path"] and all(own["path"]) for own in menu["options"])
            return menu["options"][next(turns) % len(menu["options"])]["action"]

        outcome = visitor.finish(option)["screen"]["outcome"]
    assert outcome in sim.load(out).replay(0).summary()["text"]


def test_undo_goes_back_one_choice_and_the_agents_answer_alike(market, out):
    with table(market, out, agents="random") as running:
        visitor = running.visitor()
        assert visitor.send(do="undo", seat=0, turn=visitor.state()["screen"]["turn"])[0] == 409
        seen = []
        for _ in range(3):
            seen.append(without_identifiers(visitor.settled()))
            visitor.choose()
        visitor.help("undo")
        visitor.help("undo")
        assert without_identifiers(visitor.settled()) == seen[1]
        visitor.choose()
        assert without_identifiers(visitor.settled()) == seen[2]
        visitor.finish()
        visitor.help("undo")
        visitor.finish()
    assert sim.load(out).games().playtest_undos.tolist() == [2, 3]


def test_a_move_is_taken_once(market, out):
    with table(market, out) as running:
        visitor = running.visitor()
        move = {"do": "choose", "seat": 0, "turn": visitor.settled()["screen"]["turn"], "action": 0}
        assert [visitor.send(**move)[0] for _ in range(2)] == [200, 409]


def test_a_table_that_is_started_again_goes_on_as_if_it_had_not_stopped(market, out, tmp_path):
    with table(market, tmp_path / "unbroken", agents="random") as running:
        unbroken = without_identifiers(running.visitor().finish())
    for _ in range(3):
        with table(market, out, agents="random") as running:
            running.visitor().choose()
            token = running.link().rpartition("/")[2]
    with table(market, out, seed=None) as running:
        assert running.link().endswith(token)
        assert without_identifiers(running.visitor().finish()) == unbroken
    with table(market, out, seed=None) as running:
        assert running.visitor().settled()["stored_as"] == 0
    assert len(sim.load(out).games()) == 1


def test_a_game_under_other_rules_is_kept_until_they_come_back(market, out):
    with table(market, out) as running:
        running.visitor().choose()
        begun = without_identifiers(running.visitor().settled())
    with table(market, out, rules={"rounds": 2}) as running:
        assert running.host.games_set_aside == 1 and not running.visitor().state()["screen"]["has_chosen"]
    with table(market, out) as running:
        assert without_identifiers(running.visitor().settled()) == begun


def test_a_game_that_was_half_stored_is_stored_once(market, out, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    with table(market, out, rules={"rounds": 1}) as running:
        running.visitor().finish()
        running.visitor().start_again()
        with monkeypatch.context() as patched:
            patched.setattr(playtests, "write_part", fail)
            running.visitor().choose()
            assert "Free some space" in running.visitor().settled()["mistake"]
    assert sim.load(out).summary()["games"] == 1
    with table(market, out, rules={"rounds": 1}) as running:
        assert running.visitor().settled()["stored_as"] == 1
    assert sim.load(out).games().playtest.tolist() == [0, 1]


def test_starting_again_reads_the_files_and_keeps_each_edit_apart(market, out):
    script, sheet = market.read_text(), market.with_suffix(".csv")
    with table(market, out) as running:
        (visitor := running.visitor()).finish()
        market.write_text(script.replace("card.points\n", "card.pionts\n"))
        assert visitor.send(do="start", game=visitor.state()["game"])[0] == 422
        line = script[: script.index("player.score +=")].count("\n") + 1
        assert f"line {line}" in visitor.state()["mistake"] and visitor.state()["screen"]["outcome"]
        market.write_text(script)
        sheet.write_text("name,points,copies\nOpal,100,9\nJade,100,9\n")
        visitor.start_again()
        assert not visitor.state()["mistake"]
        visitor.finish()
    assert sim.load(out / "edit-1").games().score_1.tolist() == [400]
    assert len(sim.load(out).games()) == 1
    with table(market, out, rules={"rounds": 2}) as running:
        running.visitor().finish()
    said = sim.load(out).write_report(budget="1s").read_text(encoding="utf-8")
    assert "(with another market.csv)" in said and "(with another market.csv and rounds=2)" in said


def test_an_edit_that_sets_another_sheet_is_told_by_the_sheets_name(market, out):
    (other := market.with_name("other.csv")).write_text("name,points,copies\nOpal,100,9\nJade,100,9\n")
    for rules in ({}, {"cards": str(other)}):
        with table(market, out, rules=rules) as running:
            running.visitor().finish()
    edits = playtests.edits_between(read_manifest(out), read_manifest(out / "edit-1"))
    assert edits == ["cards=other.csv"]


def test_a_mistake_in_play_shows_its_line_and_spoils_nothing(tmp_path, out):
    path = write(
        tmp_path, "tally = Counter()", 'game.tally = 5\nme.score = 6 // me.choose("share", range(3))'
    )
    with table(path, out, seats=[1, 2]) as running:
        host, other = running.visitor(), running.visitor(1)
        before = without_identifiers(host.settled())
        assert host.send(do="choose", seat=0, turn=host.state()["screen"]["turn"], action=0)[0] == 422
        assert "line 11" in host.state()["mistake"] and "line" not in other.state()["mistake"]
        assert without_identifiers(host.state()) == before
        host.choose(action=2)
        assert "Scores: 3, 0" in host.finish()["screen"]["outcome"]


def test_any_seat_takes_a_person_or_an_agent_at_a_strength(market, out):
    with table(market, out) as running:
        visitor = running.visitor()
        visitor.start_again(seats=[{"agent": "greedy", "strength": 2}, {"agent": "random"}, {"agent": None}])
        visitor.seat = 2
        visitor.do("name", seat=2, name="=Ana <b>")
        visitor.finish()
        visitor.start_again(seats=[{"agent": None}, {"agent": "greedy"}])
        visitor.seat = 0
        visitor.finish()
    games = (run := sim.load(out)).games()
    assert games.variant.tolist() == ["greedy:noise=0.25, random, person", "person, greedy"]
    assert games.playtest_name_3[0] == "=Ana <b>" and games.win_3.isna().tolist() == [False, True]
    run.export(out.parent / "games.csv", games=True)
    assert ",=Ana" not in (out.parent / "games.csv").read_text(encoding="utf-8-sig")


def test_the_log_calls_people_by_their_names(out):
    with table("tic_tac_toe", out, seats=(1, 2)) as running:
        first, second = running.visitor(0), running.visitor(1)
        first.choose()
        second.choose()
        _, own, other = first.settled()["screen"]["story"]
        assert own.startswith("Seat 1 ") and other.startswith("Seat 2 ")
        first.do("name", seat=0, name=r"Ana \1")
        assert second.state()["screen"]["story"][1:] == [own.replace("Seat 1", r"Ana \1"), other]
        assert json.loads(second.request("GET", "/moment?seat=1&number=1")[1])["in_full"].startswith("Ana ")
        second.do("name", seat=1, name=r"Ana \1")
        assert second.state()["screen"]["story"][1:] == [own, other]


SECRET_BIDS = """
bids = game.choose_together("bid", range(3))
me.score = bids[0]
"""


def test_a_choice_that_all_make_together_stays_secret(tmp_path):
    path, received = write(tmp_path, "tally = Counter()", SECRET_BIDS), set()
    for bid in range(3):
        with table(path, tmp_path / str(bid), seats=[1, 2]) as running:
            running.visitor(0).choose(action=bid)
            received.add(without_identifiers(running.visitor(1).settled()))
            assert running.visitor(0).state()["screen"]["sealed"] == str(bid)
            running.visitor(1).choose()
            assert [running.visitor(seat).state()["screen"]["sealed"] for seat in (0, 1)] == ["", ""]
    assert len(received) == 1


ASKS_IF_ABLE = """
game.box.move_to(game.deck)
game.deck.shuffle()
game.deck.deal(game.hand, 1)
game.length += 1
me.choose("open", range(2))
rival.choose("react", rival.hand.where(name="Shield"), optional=True)
"""


def test_a_seat_is_not_told_whether_a_rival_was_asked(tmp_path):
    components = 'deck = Zone(seen_by="nobody")\nhand = Zone(per_player=True, seen_by="owner")'
    path = write(tmp_path, components, ASKS_IF_ABLE, "name,copies\nShield,1\nStone,3\n")
    received = {}
    for seed in range(16):
        with table(path, tmp_path / str(seed), seats=[1, 2], seed=seed) as running:
            (first := running.visitor(0)).choose()
            if was_asked := running.host.game.table.person_to_move == 1:
                running.visitor(1).choose(-1)
            state = first.settled()
            if "Shield" not in state["screen"]["position"]:
                received[was_asked] = without_identifiers(state), state["screen"]["turn"].rpartition("-")[2]
        if len(received) == 2:
            break
    assert received[True] == received[False]


def test_a_hint_names_the_best_option_and_rates_all(market, out, monkeypatch):
    monkeypatch.setattr("sim.studies.playtests.hints.RATING_SECONDS", 0.3)
    points = {"Pebble": 0, "Shell": 1, "Coin": 2, "Pearl": 3, "Ruby": 5, "Crown": 9}
    with table(market, out, jit=True) as running:
        (visitor := running.visitor()).help("hint")
        screen = visitor.state()["screen"]
        worths = {own["action"]: points[own["words"]] for own in screen["menu"]["options"]}
        assert worths[screen["hint"]["action"]] == max(worths.values())
        assert [worths[action] for action, _ in screen["hint"]["ratings"]] == sorted(worths.values())[::-1]
        visitor.finish()
    run = sim.load(out)
    assert run.games().playtest_hints.tolist() == [1] and run.summary()["marked_games"] == [0]
    assert run.choices().hinted.tolist() == [True] + [False] * 7
