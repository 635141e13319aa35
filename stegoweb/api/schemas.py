"""What the API takes and gives. The descriptions appear in its docs."""

import base64
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from ninja import Field, Schema
from pydantic import ConfigDict

from stego import limits
from stegoweb.history.listing import CURSOR, PAGE_SIZE
from stegoweb.jobs.services import Refused

Method = Literal["clls", "stbs", "llm"]
Kind = Literal["hide", "reveal"]
State = Literal["queued", "running", "succeeded", "failed", "cancelled"]

LONGEST_WAIT = 50  # seconds: less than the minute after which proxies commonly give up
_EXAMPLE_KEY = {"passphrase": "plum river stone"}


class Wait(Schema):
    wait: float = Field(0, ge=0, le=LONGEST_WAIT, description="Seconds to wait for the job to end before answering.")


class Order(Schema):
    # A misspelt option must not be passed over in silence.
    model_config = ConfigDict(extra="forbid")

    passphrase: str
    method: Method | None = None
    model: str | None = Field(None, description="A name from `/api/models`.")
    topic: str | None = Field(None, description="LLM only. The receiver needs it too.")
    label: str = Field("", description="A name for the job in your history.")
    keep: bool = Field(True, description="`false` leaves the job out of your history, and soon deletes it.")


class HideOrder(Order):
    model_config = ConfigDict(json_schema_extra={"examples": [{"secret": "Meet at nine.", **_EXAMPLE_KEY}]})

    secret: str | None = Field(None, description="A text, which comes back exactly. Give this or `secret_base64`.")
    secret_base64: str | None = Field(None, description="Any bytes, in Base64.")
    pool: str | None = Field(None, description="One of the model's pools of start strings.")
    candidates: int | None = Field(None, ge=1, le=limits.CANDIDATES, description="How many texts to choose among.")
    bits: int | None = Field(None, ge=1, le=4, description="Use the fixed-length coder, with this many bits a symbol.")
    opening: str | None = Field(None, description="Your own first words for the text.")
    optimal: bool = Field(False, description="STBS only: the likeliest sentences, with the message in a long serial.")

    def either_secret(self) -> str | bytes:
        if self.secret is not None and self.secret_base64 is None:
            return self.secret
        if self.secret is not None or self.secret_base64 is None:
            raise Refused("Give either secret or secret_base64.", field="secret")
        try:
            # The base64 command wraps its lines.
            return base64.b64decode("".join(self.secret_base64.split()), validate=True)
        except ValueError:
            raise Refused("This is not Base64.", field="secret_base64") from None


class RevealOrder(Order):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "The cover text.", **_EXAMPLE_KEY}]})

    text: str = Field(description="The cover text, as it arrived.")
    serial: str | None = Field(None, description="STBS only.")


class Record(Schema):
    id: UUID
    kind: Kind
    state: State
    label: str
    method: Method | None
    model: str | None
    text: str | None = Field(description="The cover text of a hide that succeeded.")
    serial: str | None
    figures: dict[str, Any]
    error: str | None = Field(description="Why the job failed, and what to try.")
    error_code: str | None
    error_field: str | None
    created_at: datetime
    finished_at: datetime | None
    expires_at: datetime | None


class Job(Record):
    stage: str = Field(description="What is happening, in words.")
    fraction: float = Field(description="How much of the stage is done, from 0 to 1.")
    secret: str | None = Field(description="A revealed text, for ten minutes.")
    secret_base64: str | None = Field(description="Revealed bytes, for ten minutes.")


class HistoryQuery(Schema):
    search: str = ""
    kind: Kind | None = None
    method: Method | None = None
    state: State | None = None
    before: str | None = Field(None, pattern=CURSOR, description="The `older` value of the page before.")
    limit: int = Field(PAGE_SIZE, ge=1, le=100)


class History(Schema):
    jobs: list[Record]
    older: str | None = Field(description="Pass this as `before` for the next page.")


class Deleted(Schema):
    deleted: int


class Model(Schema):
    name: str
    method: Method
    is_default: bool = Field(description="Whether it is its method's default.")
    installed: bool = Field(description="If not, the first hide with it downloads it.")
    size: int = Field(description="In bytes.")
    characters_per_byte: float = Field(description="Of cover text, for each byte that it carries.")
    pools: list[str]

    @staticmethod
    def resolve_pools(entry: Any) -> list[str]:
        return [pool.name for pool in entry.pools.all()]


class Error(Schema):
    error: str
    field: str | None = None
