"""Tables that tests start on this machine, and a visitor who speaks to one as its page does."""

import json
import re
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import count
from urllib.parse import urlencode, urlsplit

from sim.api.hosting import open_table, table_request
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.experiments.setting import make_setting
from sim.studies.seating import line_up_with_people


class Visitor:
    def __init__(self, link, seat=0):
        self.link, self.seat = urlsplit(link), seat

    def request(self, method, path, body=None, **headers):
        """The status and the text of the answer."""
        with closing(HTTPConnection(self.link.netloc, timeout=120)) as connection:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, self.link.path + path, body, named)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def state(self, **query):
        status, text = self.request("GET", f"/state?{urlencode({'seat': self.seat, **query})}")
        assert status == 200, text
        return json.loads(text)

    def send(self, **command):
        status, text = self.request("POST", "/command", json.dumps(command), Content_Type="application/json")
        return status, json.loads(text).get("error", "")

    def do(self, what, **details):
        assert self.send(do=what, **details) == (200, "")

    def wait_for(self, condition):
        state = self.state()
        while not condition(state):
            earlier, state = state, self.state(version=state["version"])
            assert state["version"] != earlier["version"] or state["doing"], "Nothing happens."
        return state

    def settled(self):
        """The state once this seat is to choose, or the game is stored, or there is a mistake."""
        return self.wait_for(
            lambda own: own["screen"]["menu"] or own["stored_as"] is not None or own["mistake"]
        )

    def choose(self, place=0, action=None):
        screen = self.settled()["screen"]
        action = screen["menu"]["options"][place]["action"] if action is None else action
        self.do("choose", seat=self.seat, turn=screen["turn"], action=action)

    def help(self, what):
        self.do(what, seat=self.seat, turn=self.settled()["screen"]["turn"])

    def finish(self, action=lambda: None):
        while (state := self.settled())["stored_as"] is None:
            assert not state["mistake"], state["mistake"]
            screen, chosen = state["screen"], action()
            chosen = screen["menu"]["options"][0]["action"] if chosen is None else chosen
            self.do("choose", seat=self.seat, turn=screen["turn"], action=chosen)
        return state

    def start_again(self, **details):
        self.do("start", game=self.state()["game"], **details)


class Table:
    def __init__(self, host, door):
        self.host, self.door = host, door

    def link(self, seat=None):
        return f"{self.door.address}/{self.host.links.token(seat)}"

    def visitor(self, seat=None):
        """With the table's own link, the visitor plays the first person's seat."""
        return Visitor(self.link(seat), self.host.game.people[0] if seat is None else seat)

    def play_as(self, agent, games, first_key=0):
        """An agent makes the person's choices, which go through the server. Its luck comes from the keys."""
        visitor, game = self.visitor(), self.host.game
        variant = game.setting.changed({"agents": [agent], "players": game.variant.players}).variant()
        asked, keys = Simulator(variant), count(first_key)

        def choice():
            asked.restore(self.host.game.table.saved())
            return asked.decide(next(keys))

        for _ in range(games):
            visitor.finish(choice)
            visitor.start_again()


@contextmanager
def table(game, out, seats=(1,), seed=1, jit=False, open_cards=False, hints=None, address=None, **setting):
    load, stop = partial(make_setting, game, **setting), threading.Event()
    line_up = line_up_with_people(load(), seats)
    request = table_request(load, line_up, seed, open_cards, hints, Mode.of(jit, unchecked=False))
    with open_table(request, out, address, 0) as (host, door):
        worker = threading.Thread(target=host.work, args=(stop,))
        worker.start()
        try:
            yield Table(host, door)
        finally:
            stop.set()
            worker.join()


@contextmanager
def table_process(*arguments):
    """The command itself. It gives the process, which is killed at the end, and the links that it printed."""
    command = [sys.executable, "-m", "sim", "play", *map(str, arguments), "--web", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            while "Ctrl-C" not in said:
                line = process.stdout.readline()
                assert line, process.stderr.read()
                said += line
            yield process, re.findall(r"http://\S+", said)
        finally:
            process.kill()
