"""Loops that Numba compiles when they are first called, and keeps in the user's cache folder."""

import os
import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, cast

from platformdirs import user_cache_path

_SETTING_FOLDER = threading.Lock()


def cache_folder() -> Path:
    return Path(os.environ.get("RINKTRACK_CACHE") or user_cache_path("rinktrack"))


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Importing costs nothing. Such a function takes no keywords, and cannot call another."""

    @cache
    def machine_code() -> Any:
        import numba

        # Numba reads its folder as it wraps a function; other code keeps the folder that it had.
        with _SETTING_FOLDER:
            usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder() / "numba")
            try:
                return numba.njit(function, cache=True, nogil=True, error_model="numpy")
            finally:
                numba.config.CACHE_DIR = usual

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return machine_code()(*arguments)

    return cast(Function, call)
