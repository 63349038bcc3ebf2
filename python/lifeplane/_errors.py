"""What can go wrong."""


class Error(Exception):
    """The base of lifeplane's exceptions. The value that a call was made on is still valid."""


class InputError(ValueError, Error):
    """A pattern, rule, board, census or argument is malformed."""


class FileError(OSError, Error):
    """Reading or writing failed."""

    def __str__(self) -> str:
        return str(self.args[0])


class NotFoundError(FileError, FileNotFoundError, InputError):
    """There is no such file or built-in pattern."""


class LimitError(OverflowError, Error):
    """A request goes past a fixed limit, such as that on listing cells one by one."""


class OutOfMemoryError(MemoryError, Error):
    """The pattern does not fit in its memory budget."""


class LossWarning(UserWarning):
    """Something was left out in reading or writing a pattern."""
