"""What can be refused at once, without a model. The library checks the rest when the job runs."""

from stego import limits

from .admission import Refused
from .models import LABEL_CHARACTERS

# What to call a field, and its limit.
_CHARACTERS = {
    "passphrase": ("A passphrase", limits.PASSPHRASE_CHARACTERS),
    "opening": ("An opening", limits.OPENING_CHARACTERS),
    "topic": ("A topic", limits.TOPIC_CHARACTERS),
    "serial": ("A serial number", limits.SERIAL_CHARACTERS),
    "label": ("A label", LABEL_CHARACTERS),
}


def size(value: str | bytes) -> int:
    return len(value.encode(errors="surrogatepass") if isinstance(value, str) else value)


def check_words(*, passphrase: str, label: str, **others: str | None) -> None:
    if not passphrase:
        raise Refused("Enter a passphrase.", field="passphrase")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in label):
        raise Refused("The label has a character that cannot be stored.", field="label")
    for field, value in {"passphrase": passphrase, "label": label, **others}.items():
        name, limit = _CHARACTERS[field]
        if value and len(value) > limit:
            raise Refused(f"{name} can have {limit:,} characters at most. This has {len(value):,}.", field=field)


def check_secret(secret: str | bytes, method: str) -> None:
    length = size(secret)
    if not length:
        raise Refused("Enter a secret message, or choose a file that is not empty.", field="secret")
    if length > limits.SECRET_BYTES:
        limit = f"{limits.SECRET_BYTES // 1024} KiB ({limits.SECRET_BYTES:,} bytes)"
        raise Refused(f"A secret can be {limit} at most. This is {length:,} bytes.", field="secret")
    if method == "llm" and length > limits.LLM_SECRET_BYTES:
        message = f"The LLM method hides {limits.LLM_SECRET_BYTES:,} bytes at most. Choose CLLS for these {length:,}."
        raise Refused(message, field="secret")


def check_paste(text: str) -> None:
    if not text.strip():
        raise Refused("Paste the cover text, or choose a file that holds it.", field="text")
    if size(text) > limits.PASTE_BYTES:
        message = f"A pasted text can be {limits.PASTE_BYTES // 10**6} MB at most. Paste only the cover text."
        raise Refused(message, field="text")
