"""Opens the table's port, and serves it on a thread of its own."""

import errno
import ipaddress
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
import uvicorn

from sim.errors import InputError
from sim.web.host import Host
from sim.web.server import make_app

LOOPBACK, USUAL_PORT = "127.0.0.1", 8470
_CLOSING_SECONDS = 0.5


@dataclass(frozen=True)
class Door:
    listener: socket.socket
    # What a request may call this machine. Links use the first.
    names: list[str]

    @property
    def port(self) -> int:
        return self.listener.getsockname()[1]

    @property
    def address(self) -> str:
        name = self.names[0]
        return f"http://{f'[{name}]' if ':' in name else name}:{self.port}"

    @property
    def is_local(self) -> bool:
        return ipaddress.ip_address(self.listener.getsockname()[0]).is_loopback


def open_door(host: str | None, port: int | None, last_port: int) -> Door:
    """Without a `port` it takes the last one, so that the links still work; or else any that is free."""
    host = (host or LOOPBACK).lower()
    try:
        listener = _listening(host, (last_port or USUAL_PORT) if port is None else port)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise InputError(f"Cannot listen at {host!r:.100}: {error.strerror}. {_WHERE}") from None
        if port is not None:
            raise InputError(f"Port {port} is in use. Choose another --port, or leave it out.") from None
        listener = _listening(host, 0)
    bound = ipaddress.ip_address(listener.getsockname()[0])
    if bound.is_unspecified:
        own_name = socket.gethostname().lower()
        return Door(listener, [*_own_addresses(listener.family), "localhost", own_name, f"{own_name}.local"])
    return Door(listener, [host, str(bound), *["localhost"] * bound.is_loopback])


_WHERE = "--host takes an address of this machine, or 0.0.0.0 for all of them; --port one from 1024 up."


def _listening(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # asyncio sets this only on sockets that it made itself. Without it, a small answer is held for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_addresses(family: socket.AddressFamily) -> list[str]:
    """Those that other devices can reach come first."""
    every = (own for interface in psutil.net_if_addrs().values() for own in interface if own.family == family)
    addresses = [ipaddress.ip_address(own.address.partition("%")[0]) for own in every]
    return list(map(str, sorted(addresses, key=lambda own: (own.is_loopback, own.is_link_local))))


@contextmanager
def serving(host: Host, door: Door) -> Iterator[None]:
    closing = threading.Event()
    config = uvicorn.Config(
        make_app(host, door.names, door.address, closing),
        # An access log would hold the tokens.
        access_log=False,
        log_config=None,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([door.listener],), name="evenhand-table", daemon=True)
    thread.start()
    try:
        yield
    finally:
        closing.set()
        server.should_exit = True
        thread.join(_CLOSING_SECONDS)
