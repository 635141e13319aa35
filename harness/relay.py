"""A TCP relay on loopback whose connections can stall without closing, as when a firewall forgets them. Linux only."""

import ctypes
import socket
import struct
import threading
from contextlib import suppress
from typing import Self

SO_ATTACH_FILTER = 26
# A packet filter of one instruction, "return 0", which keeps no packet.
DROP_ALL = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))


class Relay:
    def __init__(self, upstream: int) -> None:
        self._upstream = upstream
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._pairs: list[tuple[socket.socket, socket.socket]] = []
        self._stalled: set[socket.socket] = set()

    def stall(self) -> None:
        """Open connections get nothing more, not even the kernel's acknowledgements. New ones work."""
        program = struct.pack("HP", 1, ctypes.addressof(DROP_ALL))
        for client, server in list(self._pairs):
            self._stalled |= {client, server}
            client.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, program)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection(("127.0.0.1", self._upstream))
                self._pairs.append((client, server))
                for source, target in ((client, server), (server, client)):
                    source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pump, args=(source, target), daemon=True).start()

    def _pump(self, source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            while (data := source.recv(65536)) and source not in self._stalled:
                target.sendall(data)
        if source not in self._stalled:
            with suppress(OSError):
                target.shutdown(socket.SHUT_WR)

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for each in (self._listener, *(end for pair in self._pairs for end in pair)):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)  # Closing alone would not wake a thread that waits on it.
            each.close()
