"""JSON Merge Patch (RFC 7386) between two views."""

from functools import cache
from typing import Any, TypeVar

from msgspec import NODEFAULT, Struct, structs

S = TypeVar("S", bound=Struct)


def diff(old: S, new: S) -> dict[str, Any]:
    """The patch that turns the JSON of `old` into the JSON of `new`."""
    patch = {}
    fields = _fields(type(new))
    for field, was, now in zip(fields, structs.astuple(old), structs.astuple(new), strict=True):
        if was is not now and was != now:
            name, omitted = field
            patch[name] = None if now == omitted else _change(was, now)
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
        patch: dict[str, Any] = dict.fromkeys(was.keys() - now.keys())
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
