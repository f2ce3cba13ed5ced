"""Messages of plain data over a socket, each behind its length."""

import select
import socket
from collections.abc import Callable, Iterable
from typing import Any

from grader.student import wire

HEADER_BYTES = 4
MOST_BYTES = 64 * 2**20
TICK_SECONDS = 0.05


class Channel:
    """Raises EOFError once the other end is gone, and `wire.Malformed` for anything but a message.

    With `on_wait` it never blocks for more than a tick without calling that, so the caller can
    enforce limits on a peer that stalls, dribbles or floods.
    """

    def __init__(
        self,
        connection: socket.socket,
        *,
        most_bytes: int = MOST_BYTES,
        on_wait: Callable[[], None] | None = None,
    ) -> None:
        self.connection, self.most_bytes, self.on_wait = connection, most_bytes, on_wait
        self.received = bytearray()
        connection.setblocking(on_wait is None)

    def _wait(self, event: int) -> None:
        if self.on_wait:
            poller = select.poll()
            poller.register(self.connection, event)
            self.on_wait()
            while not poller.poll(TICK_SECONDS * 1000):
                self.on_wait()

    def send(self, message: Any) -> None:
        body = wire.dumps(message)
        rest = memoryview(len(body).to_bytes(HEADER_BYTES) + body)
        while rest:
            try:
                rest = rest[self.connection.send(rest) :]
            except BlockingIOError:
                self._wait(select.POLLOUT)
            except ConnectionError:
                raise EOFError from None

    def _read(self, size: int) -> bytes:
        while len(self.received) < size:
            self._wait(select.POLLIN)
            try:
                chunk = self.connection.recv(2**16)
            except ConnectionError:
                raise EOFError from None
            if not chunk:
                raise EOFError
            self.received += chunk
        data = bytes(self.received[:size])
        del self.received[:size]
        return data

    def receive(self, types: Iterable[type] = ()) -> Any:
        size = int.from_bytes(self._read(HEADER_BYTES))
        if size > self.most_bytes:
            raise wire.Malformed("too long")
        return wire.loads(self._read(size), types)
