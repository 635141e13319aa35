"""A secret and a passphrase that are easy to search for."""

import base64

import harness
from tests.site.faults import LONG_SECRET, MANY_CANDIDATES

SECRET, PASSPHRASE = "MARKEDSECRETq7x2v9", "MARKEDPASSPHRASEk3w8z1"


def found_in(*haystacks):
    """The marks that are there, as they are or as brokers and dumps encode bytes."""
    needles = []
    for mark in (SECRET.encode(), PASSPHRASE.encode()):
        needles += [mark, mark.hex().encode(), *(base64.b64encode(mark[shift : shift + 12]) for shift in range(3))]
    return [needle for needle in needles if any(needle in haystack for haystack in haystacks)]


def plant(visitor):
    """Leaves one revealed secret unwiped. Returns the pages of the jobs that did not succeed."""
    cover = visitor.hide(SECRET, PASSPHRASE)["text"]
    reveal = visitor.submit("/reveal/", text=cover, passphrase=PASSPHRASE)
    assert SECRET in visitor.listen(reveal)[-1]["html"]

    failing = [
        visitor.submit("/", secret=SECRET + LONG_SECRET, passphrase=PASSPHRASE, candidates=200),
        visitor.submit("/reveal/", text=cover, passphrase=PASSPHRASE + " mistyped"),
    ]
    cancelled = visitor.submit("/", secret=SECRET + LONG_SECRET, passphrase=PASSPHRASE, candidates=MANY_CANDIDATES)
    harness.wait_for(lambda: visitor.status(cancelled)["state"] == "running")
    visitor.post(f"{cancelled}cancel/")
    assert [visitor.wait(job)["state"] for job in (*failing, cancelled)] == ["failed", "failed", "cancelled"]
    return b"".join(visitor.get(job).content for job in (*failing, cancelled))
