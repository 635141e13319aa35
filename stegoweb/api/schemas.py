"""What the API gives. The descriptions appear in its docs."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from ninja import Field, Schema

from .orders import Method, State


class Record(Schema):
    id: UUID
    kind: Literal["hide", "reveal", "edit"]
    sealed: bool = Field(description="Whether the secret and the key stayed with you.")
    state: State
    label: str
    method: Method | None
    model: str | None
    text: str | None = Field(description="The cover text of a hide that succeeded.")
    serial: str | None
    figures: dict[str, Any]
    error: str | None = Field(description="Why the job failed, and what to try.")
    error_code: str | None = Field(description="For programs: the wording may change, a code does not.")
    error_field: str | None
    created_at: datetime
    finished_at: datetime | None
    expires_at: datetime | None


class Place(Schema):
    cover: str = Field(description="The text that held it.")
    quoted: bool = Field(description="Whether that text stood under reply marks.")
    mended: list[tuple[str, str]] = Field(description="Slips that were undone: words as received, and as read.")
    method: Method
    model: str


class Secret(Place):
    secret: str | None
    secret_base64: str | None
    file_name: str | None = Field(description="The sender chose it, so never use it as a path unchecked.")


class Payload(Place):
    payload_base64: str = Field(description="For `stego.sealed.unseal`.")


class Question(Schema):
    id: str
    payload_base64: str


class Unopened(Schema):
    code: str
    message: str


class Job(Record):
    stage: str = Field(description="What is happening, in words.")
    fraction: float = Field(description="How much of the stage is done, from 0 to 1.")
    sentences: list[str] = Field(description="Of the cover.")
    parts: list[str] = Field(description="The cover as messages to send, in order.")
    revision: int = Field(description="How often the cover has been rewritten.")
    alternatives: list[str] | None = Field(description="The sentences that an `alternatives` call offers.")
    secret: str | None = Field(description="The only revealed text, or the only one that was not quoted.")
    secret_base64: str | None = Field(description="Likewise for bytes.")
    file_name: str | None = Field(description="The name that came with those bytes.")
    secrets: list[Secret] | None = Field(description="All that a reveal found, in order, for ten minutes.")
    found: list[Payload] | None = Field(description="All that a sealed reveal found, in order, for ten minutes.")
    unopened: Unopened | None = Field(description="Why the rest of the text did not open, if it looks like a cover.")
    question: Question | None = Field(description="A payload on which a sealed reveal awaits your verdict.")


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
    code: str
