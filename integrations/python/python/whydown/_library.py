"""The native module, as the running process may use it.

A forked child inherits the library's locks and none of its threads. wasmtime, its dependencies and every table that
is built at first use have such locks, and a parent's thread may have held any of them. So a child never enters the
library that it inherited: it loads a copy, which has state of its own.
"""

import importlib.util
import os
import shutil
import sys
import tempfile
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import ResourceError

_FILE = Path(_native.__file__).absolute()

# Imports nothing but the library, so it starts quickly and whatever `sys.path` holds.
_SERVE_COMPILER = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("_native", sys.argv[1])
native = importlib.util.module_from_spec(spec)
spec.loader.exec_module(native)
native.serve_compiler()
"""


class _Library:
    """Stands for the module, so that each call finds the right copy."""

    def __init__(self) -> None:
        self._module: Any = _native
        # The process that has called it.
        self._user: int | None = None

    def __getattr__(self, name: str) -> Any:
        if self._user not in (None, os.getpid()):
            self._module = _load_copy()
        self._user = os.getpid()
        return getattr(self._module, name)


if TYPE_CHECKING:
    native = _native
else:
    native = _Library()


def compiler_command() -> list[str]:
    """Starts the process in which a user's plugin is compiled. Empty where `sys.executable` is no interpreter."""
    is_python = Path(sys.executable or "").name.lower().startswith("python") and not hasattr(sys, "frozen")
    return [sys.executable, "-P", "-S", "-c", _SERVE_COMPILER, str(_FILE)] if is_python else []


def _load_copy() -> Any:
    try:
        if sys.platform == "linux":
            # In memory, since temporary folders often forbid running their files.
            descriptor = os.memfd_create("whydown")
            # The loader knows a library by its path. So this one names the process, and its descriptor stays open.
            return _load_as(Path("/proc/self").resolve() / "fd" / str(descriptor))
        with tempfile.TemporaryDirectory() as folder:
            return _load_as(Path(folder, _FILE.name))
    except (OSError, ImportError) as error:
        raise ResourceError(f"cannot load whydown again after a fork; start processes with spawn: {error}") from error


def _load_as(path: Path) -> Any:
    shutil.copyfile(_FILE, path)
    loader = ExtensionFileLoader(_native.__name__, str(path))
    module = importlib.util.module_from_spec(ModuleSpec(loader.name, loader, origin=loader.path))
    loader.exec_module(module)
    return module
