"""The server's part in sealing and contacts."""

import gzip

from django.test import Client

from stego.formats.v2 import compression

COMPRESSOR = f"/sealing/compressor-{compression.MODEL_ID[:8]}.safetensors"


def test_the_compressor_is_the_librarys_and_may_be_cached(client):
    plain, packed = client.get(COMPRESSOR), client.get(COMPRESSOR, headers={"Accept-Encoding": "br, gzip"})
    assert plain.content == gzip.decompress(packed.content) == compression.PATH.read_bytes()
    assert packed["Cache-Control"] == "public, max-age=31536000, immutable"
    assert not packed.cookies


def test_clearing_ends_the_session_and_no_other_site_can(person):
    user = person("ana")
    assert user.get("/contacts/end-session/").status_code == 405
    assert Client(enforce_csrf_checks=True).post("/contacts/end-session/").status_code == 403
    assert "_auth_user_id" in user.session
    user.post("/contacts/end-session/")
    assert not user.session.items()
