"""The header and the kinds of body, which both formats share."""

import zlib


def header(start):
    """(its size, the kind, the body's length)"""
    if start[0] < 128:
        return 1, 0, start[0]
    size = start[0] >> 6
    return size, start[0] >> 3 & 7, int.from_bytes(start[:size]) % 2 ** (8 * size - 5)


def unpack(kind, body, decompress):
    """A named file comes as (name, bytes)."""
    if kind == 7:
        end = 1 + body[0]
        return body[1:end].decode(), unpack(body[end], body[end + 1 :], decompress)
    data = (decompress, lambda body: zlib.decompress(body, -15), bytes)[kind // 2](body)
    return data if kind % 2 else data.decode("utf-8", "surrogatepass")
