"""JSON Merge Patch (RFC 7386) between two views."""

from functools import cache
from itertools import compress, count
from operator import ne
from typing import Any, Final, TypeVar

from msgspec import NODEFAULT, Struct, structs

S = TypeVar("S", bound=Struct)

_WHOLE: Final = frozenset({int, bool, str, tuple})  # sent as they are, never in part


def diff(old: S, new: S) -> dict[str, Any]:
    """The patch that turns the JSON of `old` into the JSON of `new`."""
    patch: dict[str, Any] = {}
    fields, olds, news = _fields(type(new)), structs.astuple(old), structs.astuple(new)
    for place in compress(count(), map(ne, olds, news)):  # most fields are equal: skip them in C
        name, omitted = fields[place]
        now = news[place]
        if now == omitted:
            patch[name] = None
        else:
            patch[name] = now if type(now) in _WHOLE else _change(olds[place], now)
    return patch


def merge(target: Any, patch: Any) -> Any:
    """Apply a patch to decoded JSON. Neither argument is changed."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge(merged.get(key), value)
    return merged


def _change(was: Any, now: Any) -> Any:
    if type(now) is dict and was is not None:
        patch: dict[str, Any] = {key: None for key in was if key not in now}
        for key, value in now.items():
            before = was.get(key)
            if before != value:
                patch[key] = _change(before, value)
        return patch
    if isinstance(now, Struct) and was is not None:
        return diff(was, now)
    return now


@cache
def _fields(kind: type[Struct]) -> tuple[tuple[str, Any], ...]:
    """Each field's name, and the value at which it is left off the wire."""
    omits = kind.__struct_config__.omit_defaults
    return tuple((f.name, f.default if omits else NODEFAULT) for f in structs.fields(kind))
