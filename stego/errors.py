"""Every failure of the library. Messages say what to try, and never hold a secret, a key or pasted words."""


class StegoError(Exception):
    """The base of all refusals.

    `field` names the keyword at fault, where one is. `code` is for programs: the wording may change, a code does not.
    """

    code = "failed"

    def __init__(self, message: str, *, field: str | None = None, code: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        self.code = code or self.code


class InputError(StegoError):
    """An argument is empty, malformed, or does not go with the others."""

    code = "invalid_input"


class LimitError(InputError):
    """An argument is past one of the limits in `stego.limits`."""

    code = "over_limit"


class RevealError(StegoError):
    """The text gave no secret."""

    code = "no_secret"
    # A few words from where the text stops matching. They come from the paste, so show them and do not store them.
    near: str | None = None


class NotACoverError(RevealError):
    """No model at hand can have written the text, whatever the key."""

    code = "not_a_cover"


class SerialNeededError(RevealError):
    """The text looks like an STBS cover, and no serial came with it."""

    code = "serial_needed"


class SeveralSecretsError(RevealError):
    """The text holds more than one secret, and nothing says which is meant."""

    code = "several_secrets"


class ModelError(StegoError):
    """A model file is unknown, unreadable or invalid."""

    code = "invalid_model"


class ModelMissingError(ModelError):
    """A pretrained model has not been installed, or could not be fetched."""

    code = "model_missing"


class CorpusError(StegoError):
    """No usable model can be trained from the corpus."""

    code = "invalid_corpus"


class SpeakerNeededError(CorpusError):
    """The corpus is a chat, and nothing says whose messages to learn from. The message names them."""

    code = "speaker_needed"
    speakers: dict[str, int]  # how many messages each wrote, the most first


class DeviceError(StegoError):
    """The device is absent, or computes other bits than it should."""

    code = "invalid_device"
