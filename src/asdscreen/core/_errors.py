"""The errors that asdscreen raises on purpose."""


class AsdscreenError(Exception):
    """The root of every error that is shown to the user as one message."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option
        """The option that would settle the matter, as the library spells it."""


class InputError(AsdscreenError, ValueError):
    """A file or an option cannot be used. The message gives the place and the remedy."""


class OutputError(AsdscreenError):
    """Results could not be written. Whatever was there before is still whole."""
