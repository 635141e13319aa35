"""Two people's key pairs as a key. There is no forward secrecy: a stolen private key opens every past message."""

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from stego.errors import InputError
from stego.formats.v2 import cards
from stego.keys.base import Key, Master


class Identity:
    """An X25519 key pair."""

    def __init__(self, private_bytes: bytes) -> None:
        if not isinstance(private_bytes, bytes) or len(private_bytes) != cards.KEY_BYTES:
            raise InputError(f"A private key has {cards.KEY_BYTES} bytes.", field="identity")
        self._private = X25519PrivateKey.from_private_bytes(private_bytes)
        self._public = self._private.public_key().public_bytes_raw()

    def __repr__(self) -> str:
        return f"<identity {self.card}>"

    @classmethod
    def generate(cls) -> "Identity":
        return cls(X25519PrivateKey.generate().private_bytes_raw())

    @property
    def card(self) -> str:
        """The public half, which is safe to publish."""
        return cards.spell(self._public)

    @property
    def private_bytes(self) -> bytes:
        """For keeping the identity. Whoever has these can read and forge all its conversations."""
        return self._private.private_bytes_raw()

    def contact(self, card: str) -> "Contact":
        theirs = cards.parse(card)
        if theirs == self._public:
            raise InputError("This is your own card. Ask the other person for theirs.", field="card", code="own_card")
        try:
            shared = self._private.exchange(X25519PublicKey.from_public_bytes(theirs))
        except ValueError:  # a point of low order, with which anyone could work out the key
            raise cards.unsafe() from None
        return Contact(shared, self._public, theirs)


class Contact(Key):
    """Each direction has its own key, so a reveal also tells who wrote the text."""

    salt_bytes = 2  # only to keep equal secrets apart; SIV stays safe when a salt repeats
    derivation_seconds = 0.01

    def __init__(self, shared: bytes, mine: bytes, theirs: bytes) -> None:
        self._shared, self._mine, self._theirs = shared, mine, theirs

    def __repr__(self) -> str:
        return f"<contact {self.card}>"

    @property
    def card(self) -> str:
        return cards.spell(self._theirs)

    @property
    def check_words(self) -> str:
        """Both people see the same words, unless someone swapped a card on its way."""
        both = b"".join(sorted((self._mine, self._theirs)))
        return cards.sayable(self._expand(b"stego 2 check words" + both)[: cards.CHECK_WORD_BYTES])

    def derive(self, salt: bytes) -> list[Master]:
        sent = self._expand(b"stego 2 contact" + self._mine + self._theirs + salt)
        received = self._expand(b"stego 2 contact" + self._theirs + self._mine + salt)
        return [Master(sent, is_mine=True), Master(received, is_mine=False)]

    def _expand(self, info: bytes) -> bytes:
        return HKDF(SHA256(), length=32, salt=None, info=info).derive(self._shared)
