"""JSON Merge Patch (RFC 7386) between two views."""

from functools import cache
from typing import Any, Final, TypeAlias, TypeVar

from msgspec import NODEFAULT, Struct, structs

S = TypeVar("S", bound=Struct)
Fields: TypeAlias = dict[str, Any]

_WHOLE: Final = frozenset({int, bool, str, tuple})  # sent as they are, never in part


def diff(old: S, new: S) -> dict[str, Any]:
    """The patch that turns the JSON of `old` into the JSON of `new`."""
    return _patch(old, structs.asdict(new))


def update(old: S, fields: Fields) -> tuple[S, dict[str, Any]]:
    """`old` with these values, and the patch that leads there. No other field is looked at."""
    patch = _patch(old, fields)
    return structs.replace(old, **fields) if patch else old, patch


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


def _patch(old: Struct, fields: Fields) -> dict[str, Any]:
    patch: dict[str, Any] = {}
    omitted = _omitted(type(old))
    for name, now in fields.items():
        was = getattr(old, name)
        if was is now or was == now:
            continue
        if now == omitted[name]:
            patch[name] = None
        else:
            patch[name] = now if type(now) in _WHOLE else _change(was, now)
    return patch


def _change(was: Any, now: Any) -> Any:
    if type(now) is dict and was is not None:
        patch: dict[str, Any] = {key: None for key in was if key not in now}
        for key, value in now.items():
            before = was.get(key)
            if before is not value and before != value:
                patch[key] = _change(before, value)
        return patch
    if isinstance(now, Struct) and was is not None:
        return diff(was, now)
    return now


@cache
def _omitted(kind: type[Struct]) -> dict[str, Any]:
    """For each field, the value at which it is left off the wire."""
    fields = structs.fields(kind)
    if not kind.__struct_config__.omit_defaults:
        return {f.name: NODEFAULT for f in fields}
    return {f.name: {} if f.default_factory is dict else f.default for f in fields}
