"""Errors that a user can act on. The command prints their message, without a traceback."""


class PrismError(Exception):
    """The work failed. The message gives the cause and the next step."""

    exit_code = 1


class InputError(PrismError):
    """Wrong usage or an unreadable input. Nothing was stored."""

    exit_code = 2
