"""A user's controller as source code, and its execution."""

import builtins
import hashlib
import inspect
import linecache
import sys
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import decode_source
from types import ModuleType
from typing import TYPE_CHECKING

from ...errors import InputError

if TYPE_CHECKING:
    from ..planner.controller import Controller

_PUBLIC_PACKAGE = "lamplighter"
_RUNNING_PACKAGE = __name__.partition(".")[0]  # a submission renames the package
_METHOD_NAMES = ("propose_tasks", "adjust_logits")


@dataclass(frozen=True)
class ControllerSource:
    """Holds the file's bytes, so that a pickled strategy is self-contained."""

    class_name: str
    content: bytes = field(repr=False)
    file_name: str = field(compare=False)  # for error messages and tracebacks

    def get_attachment_name(self) -> str:
        return f"controller-{hashlib.sha256(self.content).hexdigest()[:12]}.py"

    def create_controller(self) -> "Controller":
        """Executes the source, once per process. Raises InputError if it is not a controller."""
        module = _execute_module(self.content, self.file_name)
        controller_class = getattr(module, self.class_name, None)
        if not isinstance(controller_class, type):
            raise InputError(f"{self.file_name} defines no class {self.class_name}")
        try:
            controller: Controller = controller_class()
        except (Exception, SystemExit) as error:
            raise InputError(
                f"{self.class_name}() failed: {_describe_error(error, self.file_name)}"
            ) from error
        _validate_interface(controller, f"{self.file_name}:{self.class_name}")
        return controller


@cache
def _execute_module(content: bytes, file_name: str) -> ModuleType:
    module = ModuleType(f"{_RUNNING_PACKAGE}_controller_{hashlib.sha256(content).hexdigest()}")
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import_from_running_package}
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    try:
        code = compile(content, file_name, "exec", dont_inherit=True)
        # Tracebacks show the executed lines, even where the file is absent or has changed.
        lines = decode_source(content).splitlines(keepends=True)
        linecache.cache[file_name] = (len(content), None, lines, file_name)
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise InputError(_describe_error(error, file_name)) from error
    return module


def _import_from_running_package(
    name: str,
    globals: Mapping[str, object] | None = None,
    locals: Mapping[str, object] | None = None,
    fromlist: Sequence[str] = (),
    level: int = 0,
) -> ModuleType:
    if level:
        raise ImportError(f"a controller has no parent package; import from {_PUBLIC_PACKAGE}")
    package, dot, submodule = name.partition(".")
    if package == _PUBLIC_PACKAGE:
        name = f"{_RUNNING_PACKAGE}{dot}{submodule}"
    return builtins.__import__(name, globals, locals, fromlist)


def _describe_error(error: BaseException, file_name: str) -> str:
    """One line: the innermost position in `file_name`, the error's type and its message."""
    frames = traceback.extract_tb(error.__traceback__)
    line_numbers = [frame.lineno for frame in frames if frame.filename == file_name]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename == file_name:
        line_numbers, message = [error.lineno], error.msg
    position = f", line {line_numbers[-1]}" if line_numbers and line_numbers[-1] else ""
    return f"{file_name}{position}: {type(error).__name__}: {' '.join(message.split())}"


def _validate_interface(controller: object, label: str) -> None:
    from ..planner.controller import Controller  # slow to import, and most strategies skip it

    if all(
        getattr(type(controller), name, None) in (None, getattr(Controller, name))
        for name in _METHOD_NAMES
    ):
        raise InputError(f"{label} must define {' or '.join(_METHOD_NAMES)}")
    for name in _METHOD_NAMES:
        _, *parameters = inspect.signature(getattr(Controller, name)).parameters
        expected = f"{name}(self, {', '.join(parameters)})"
        if not hasattr(controller, name):
            raise InputError(f"{label} must define {expected}, or inherit it from Controller")
        try:
            inspect.signature(getattr(controller, name)).bind(*parameters)
        except (TypeError, ValueError):
            raise InputError(f"{label}.{name} must have the signature {expected}") from None
