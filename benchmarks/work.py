"""Calls one measuring function, and prints its result."""

import json
import sys

from benchmarks import commands, peers, rates

if __name__ == "__main__":
    name, positional, named = json.loads(sys.argv[1])
    function = {**vars(peers), **vars(rates), **vars(commands)}[name]
    print(json.dumps(function(*positional, **named)))
