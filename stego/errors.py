"""Every failure of the library. Messages say what to try, and never hold a secret or a passphrase."""


class StegoError(Exception):
    """The base of all refusals. `field` names the keyword at fault, where one is."""

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class InputError(StegoError):
    """An argument is empty, malformed, or does not go with the others."""


class LimitError(InputError):
    """An argument is past one of the limits in `stego.limits`."""


class RevealError(StegoError):
    """The text gave no secret. The message may quote a few words of the text."""


class NotACoverError(RevealError):
    """No model at hand can have written the text, whatever the passphrase."""


class SerialNeededError(RevealError):
    """The text looks like an STBS cover, and no serial came with it."""


class ModelError(StegoError):
    """A model file is unknown, unreadable or invalid."""


class ModelMissingError(ModelError):
    """A pretrained model has not been installed, or could not be fetched."""


class CorpusError(StegoError):
    """No usable model can be trained from the corpus."""


class DeviceError(StegoError):
    """The device is absent, or computes other bits than it should."""
