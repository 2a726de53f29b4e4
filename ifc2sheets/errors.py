"""The one error that users are meant to see."""


class InputError(Exception):
    """A file, folder or option cannot be used. The message is one line that names the cause."""
