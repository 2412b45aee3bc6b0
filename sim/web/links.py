"""The tokens in the links: one for the table, and one for each seat."""

import hmac
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sim.model.game import MAX_SEATS
from sim.web.table_file import TableFile

_SECRET_FILE, _SECRET_BYTES = "table-secret", 32


@dataclass(frozen=True)
class Visitor:
    # None for whoever has the table's own link.
    seat: int | None


def machine_secret(folder: Path) -> bytes:
    """It lies outside the playtests' folder, so whoever is sent that folder cannot work out its links.

    Where it cannot be kept, the links last only as long as this process.
    """
    path = folder / _SECRET_FILE
    with suppress(OSError):
        if len(kept := path.read_bytes()) == _SECRET_BYTES:
            return kept
    secret = secrets.token_bytes(_SECRET_BYTES)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_bytes(secret)
    return secret


class Links:
    def __init__(self, file: TableFile, secret: bytes) -> None:
        self._file, self._record, self._secret = file, file.record, secret

    def token(self, seat: int | None) -> str:
        own = "" if seat is None else self._record.seat_salts.get(seat, "")
        return hmac.new(self._secret, f"{self._record.salt}/{seat}/{own}".encode(), "sha256").hexdigest()[:32]

    def visitor(self, token: str) -> Visitor | None:
        given = token.encode(errors="replace")
        seats = (
            own for own in (None, *range(MAX_SEATS)) if hmac.compare_digest(self.token(own).encode(), given)
        )
        return next(map(Visitor, seats), None)

    def is_claimed(self, seat: int) -> bool:
        return seat in self._record.claimed

    def claim(self, seat: int) -> None:
        with self._file.lock:
            self._record.claimed = sorted({*self._record.claimed, seat})
            self._file.save()

    def take_back(self, seat: int) -> None:
        """The seat's link stops working, so its holder cannot be watched without noticing."""
        with self._file.lock:
            self._record.claimed = [own for own in self._record.claimed if own != seat]
            self._record.seat_salts[seat] = secrets.token_hex()
            self._file.save()
