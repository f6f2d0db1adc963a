"""How rinktrack reports a problem with its input."""

import warnings
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake that the user can mend. The message names the place and the cure."""


class InputWarning(UserWarning):
    """Part of the input was unusable, and the job went on without it."""


USER_MISTAKES = (InputError, OSError)  # these get one line, and no traceback


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """Return the error for a name that is not one of `known`, with the likeliest intended one."""
    choices = list(known)
    close = get_close_matches(name, choices, n=1) or get_close_matches(name.lower(), choices, n=1)
    cure = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(choices)}"
    return InputError(f"unknown {kind} '{name}'; {cure}")


def missing_extra(feature: str, extra: str) -> InputError:
    return InputError(
        f"{feature} needs an extra; in rinktrack's folder, run: pip install '.[{extra}]'"
    )
