"""Modules that a notebook may import but that must not, or cannot, be the real ones here."""

import importlib.machinery
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from grader.student.calls import Withheld

HARMLESS = ("google",)
"""Colab's helpers: using them does nothing."""
OURS = ("selfcheck", "grader")


class Inert:
    """Takes any call or attribute, and does nothing."""

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return self

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self


class _Refusing(type):
    """Stands for a function or a class, so that it can be imported or subclassed, but not used."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        raise Withheld(f"{cls.__name__} is not available when grading")

    def __getattr__(cls, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return _refusing(f"{cls.__name__}.{name}")


def _refusing(name: str) -> type:
    return _Refusing(name, (), {})


def stand_in(name: str, attribute: Callable[[str], Any] = _refusing) -> ModuleType:
    def look_up(wanted: str) -> Any:
        if wanted.startswith("__"):
            raise AttributeError(wanted)
        return attribute(f"{name}.{wanted}")

    module = ModuleType(name)
    vars(module).update(__path__=[], __getattr__=look_up)
    return module


def _within(name: str, packages: Sequence[str]) -> bool:
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


class _Finder:
    def __init__(self, withheld: Sequence[str]) -> None:
        self.withheld = (*withheld, *OURS)

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        if _within(name, (*self.withheld, *HARMLESS)):
            return importlib.machinery.ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> ModuleType:
        return stand_in(
            spec.name, (lambda _: Inert()) if _within(spec.name, HARMLESS) else _refusing
        )

    def exec_module(self, module: ModuleType) -> None:
        pass


class _ReadableOnly(importlib.machinery.PathFinder):
    """To the notebook, a package that it may not read is simply not installed."""

    @classmethod
    def find_spec(cls, *args: Any, **kwargs: Any) -> importlib.machinery.ModuleSpec | None:
        spec = super().find_spec(*args, **kwargs)
        try:
            if spec and spec.origin:
                open(spec.origin, "rb").close()
        except PermissionError:
            return None
        return spec


def install(withheld: Sequence[str]) -> None:
    finders: list[Any] = sys.meta_path
    finders[finders.index(importlib.machinery.PathFinder)] = _ReadableOnly
    finders.insert(0, _Finder(withheld))
