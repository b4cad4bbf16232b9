"""Remembering what is costly to work out."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def per_class(function: F) -> F:
    """`functools.cache` with the signature kept, as mypy does not see that classes are hashable."""
    return cast(F, cache(function))


if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property:
        """Python 3.11's own holds one lock for all instances, which a process forked at that moment never gets."""

        def __init__(self, function):
            self.function, self.__doc__ = function, function.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.function.__name__, self.function(instance))
