"""The text of a PDF, by pypdf.

A small PDF can keep a reader busy for hours, with pages and forms that all use one large stream. No setting bounds
that, so this file also runs as a program, in a process that can be stopped.
"""

import io
import subprocess
import sys

SECONDS = 20  # by the clock, which on Linux matters only when the machine is busy
CPU_SECONDS = 4
MEMORY_BYTES = 500_000_000
STREAM_BYTES = 8_000_000  # of one stream, once unpacked
MOST_CHARACTERS = 4_000_000


def plain_text(data: bytes) -> str | None:
    """None if it is damaged, locked or too much work."""
    program = [sys.executable, "-P", __file__]  # -P: the files beside this one must not shadow Python's own
    try:
        done = subprocess.run(program, input=data, capture_output=True, timeout=SECONDS, check=True)
    except subprocess.SubprocessError:
        return None
    return done.stdout.decode()


def _main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    import logging

    import pypdf

    logging.disable()  # a damaged file can give a warning for each of its bytes
    pypdf.overwrite_configuration(
        zlib_maximum_output_length=STREAM_BYTES,
        lzw_maximum_output_length=STREAM_BYTES,
        run_length_maximum_output_length=STREAM_BYTES,
        array_based_stream_maximum_output_length=STREAM_BYTES,
        jbig2dec_binary=None,
    )
    room = MOST_CHARACTERS
    for page in pypdf.PdfReader(io.BytesIO(sys.stdin.buffer.read())).pages:
        text = page.extract_text().replace("\0", "") + "\n"
        room -= len(text)
        if room < 0:
            sys.exit(1)
        sys.stdout.buffer.write(text.encode(errors="replace"))


if __name__ == "__main__":
    _main()
