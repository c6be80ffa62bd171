"""Failures that a user can act on. Each message is one line, and each kind has an exit code."""


class Warc2ZimError(Exception):
    """The job could not be done."""

    exit_code = 1


class UsageError(Warc2ZimError):
    """An option or a rule file is wrong, or the output exists already."""

    exit_code = 2


class FileNameError(Warc2ZimError):
    """The file system does not accept the output's name."""

    exit_code = 3


class InputError(Warc2ZimError):
    """An input is missing or unusable, or lacks the requested main page."""

    exit_code = 4
