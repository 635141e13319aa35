"""What the API takes. The descriptions appear in its docs."""

import base64
from typing import TYPE_CHECKING, Literal

from ninja import Field, Schema
from pydantic import ConfigDict

import stego
from stego import limits
from stegoweb.catalog.methods import MOST_BITS
from stegoweb.history.listing import CURSOR, PAGE_SIZE
from stegoweb.jobs.questions import LARGEST_SIZE
from stegoweb.jobs.services import Refused

if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[tuple(method.name for method in stego.list_methods())]
State = Literal["queued", "running", "succeeded", "failed", "cancelled"]

LONGEST_WAIT = 50  # seconds: less than the minute after which proxies commonly give up
_EXAMPLE_KEY = {"passphrase": "plum river stone"}


def _only_for(option: str) -> str:
    names = [f"`{method.name}`" for method in stego.list_methods() if option in method.options]
    return f"Only for {' and '.join(names)}."


def decoded(text: str, field: str) -> bytes:
    try:
        # The base64 command wraps its lines.
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise Refused("This is not Base64.", field=field) from None


class Wait(Schema):
    wait: float = Field(
        0, ge=0, le=LONGEST_WAIT, description="Seconds to wait for the job to end, or to ask a question."
    )


class HistoryQuery(Schema):
    search: str = ""
    kind: Literal["hide", "reveal"] | None = None
    method: Method | None = None
    state: State | None = None
    before: str | None = Field(None, pattern=CURSOR, description="The `older` value of the page before.")
    limit: int = Field(PAGE_SIZE, ge=1, le=100)


class Order(Schema):
    # A misspelt option must not be passed over in silence.
    model_config = ConfigDict(extra="forbid")


class JobOrder(Order):
    method: Method | None = None
    model: str | None = Field(None, description="A name from `/api/models`.")
    label: str = Field("", description="A name for the job in your history.")
    keep: bool = Field(True, description="`false` leaves the job out of your history, and soon deletes it.")


class CoverOrder(JobOrder):
    pool: str | None = Field(None, description="One of the model's pools of start strings.")
    candidates: int | None = Field(None, ge=1, le=limits.CANDIDATES, description="How many texts to choose among.")
    bits: int | None = Field(
        None, ge=1, le=MOST_BITS, description=f"The fixed-length coder's bits for a symbol. {_only_for('bits')}"
    )
    opening: str | None = Field(None, description="Your own first words for the text.")
    optimal: bool = Field(
        False, description=f"The likeliest sentences, with the message in a long serial. {_only_for('optimal')}"
    )
    topic: str | None = Field(None, description=f"What the text is about. {_only_for('topic')}")
    reply_to: str | None = Field(None, description="A message that the text begins by answering.")
    part_length: int | None = Field(None, description="Cut the text into `parts` of at most this many characters.")


class HideOrder(CoverOrder):
    model_config = ConfigDict(json_schema_extra={"examples": [{"secret": "Meet at nine.", **_EXAMPLE_KEY}]})

    passphrase: str
    secret: str | None = Field(None, description="A text, which comes back exactly. Give this or `secret_base64`.")
    secret_base64: str | None = Field(None, description="Any bytes, in Base64.")
    file_name: str | None = Field(None, description="A name to hide with `secret_base64`. It comes back with it.")

    def either_secret(self) -> str | bytes:
        if (self.secret is None) == (self.secret_base64 is None):
            raise Refused("Give either secret or secret_base64.", field="secret")
        if self.secret is not None:
            if self.file_name is not None:
                raise Refused("A file's name goes with secret_base64.", field="file_name")
            return self.secret
        data = decoded(self.secret_base64 or "", "secret_base64")
        return data if self.file_name is None else stego.NamedFile(data, self.file_name)


class WriteOrder(CoverOrder):
    payload_base64: str = Field(description="What `stego.sealed.seal` gave, in Base64.")


class FindOrder(JobOrder):
    text: str = Field(description="The cover text, as it arrived. It may be a whole thread.")
    serial: str | None = Field(None, description="If the sender gave one.")
    topic: str | None = Field(None, description="Only for a cover in format 1 that was written with one.")


class RevealOrder(FindOrder):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "The cover text.", **_EXAMPLE_KEY}]})

    passphrase: str


class Verdict(Order):
    question: str = Field(description="The `id` of the job's `question`.")
    size: int = Field(ge=0, le=LARGEST_SIZE, description="As `stego.sealed.judge` gives it.")
    opened: bool


class Place(Order):
    revision: int = Field(description="The hide's `revision` when you read its sentences.")
    index: int = Field(description="Which of its `sentences`, counted from 0.")


class RewriteOrder(Place):
    sentence: str | None = Field(None, description="One of the alternatives, or your own. Without it, the model's.")
