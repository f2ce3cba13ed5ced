"""Calls between two children, so that a student can use a right helper without holding its code."""

import builtins
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.sandbox.channel import Channel


class Peer:
    """Both ends are alike. A function among the arguments stays at home and is called back."""

    def __init__(self, channel: Channel, offered: dict[str, Callable[..., Any]]) -> None:
        self.channel, self.offered = channel, offered

    def proxy(self, name: str) -> Callable[..., Any]:
        def remote(*args: Any, **kwargs: Any) -> Any:
            self.channel.send(["call", name, self._pack(args), self._pack(kwargs)])
            return self.serve()

        return remote

    def _pack(self, value: Any) -> Any:
        if callable(value):
            self.offered[name := str(id(value))] = value
            return {"callback": name}
        if isinstance(value, dict):
            return {"named": {key: self._pack(each) for key, each in value.items()}}
        return list(map(self._pack, value)) if isinstance(value, list | tuple) else value

    def _unpack(self, value: Any) -> Any:
        if isinstance(value, dict):
            if "callback" in value:
                return self.proxy(value["callback"])
            return {key: self._unpack(each) for key, each in value["named"].items()}
        if isinstance(value, list):
            return list(map(self._unpack, value))
        return np.float64(value) if isinstance(value, float) else value

    def serve(self) -> Any:
        """Answers the other end's calls until it sends the result of ours."""
        while True:
            kind, *content = self.channel.receive()
            if kind == "return":
                return self._unpack(content[0])
            if kind == "raise":
                error = getattr(builtins, content[0], None)
                is_error = isinstance(error, type) and issubclass(error, Exception)
                raise (error if is_error else RuntimeError)()  # type: ignore[misc]
            name, args, kwargs = content
            try:
                result = self.offered[name](*self._unpack(args), **self._unpack(kwargs))
                self.channel.send(["return", self._pack(result)])
            except Exception as error:
                self.channel.send(["raise", type(error).__name__])
