"""From a view's JSON to a `View`, even if the server is newer than this client."""

from typing import Any, Final

import msgspec
from msgspec import inspect

from protocol.view import View

_VIEW: Final = inspect.type_info(View)


def read_view(json: dict[str, Any]) -> View:
    """Unknown fields and rules are left out, and unknown values are passed on as they came."""
    try:
        return msgspec.convert(json, View)
    except msgspec.ValidationError:
        view: View = _unchecked(json, _VIEW)
        return view


def _unchecked(value: Any, kind: inspect.Type) -> Any:
    match kind, value:
        case inspect.UnionType(types=[first, *_]), _:
            return _unchecked(value, first)
        case inspect.StructType(cls=struct, fields=fields), dict():
            known = (field for field in fields if field.name in value)
            return struct(**{f.name: _unchecked(value[f.name], f.type) for f in known})
        case inspect.DictType(value_type=inner), dict():
            return {key: _unchecked(item, inner) for key, item in value.items()}
        case inspect.VarTupleType(item_type=inner), list():
            return tuple(_unchecked(item, inner) for item in value)
    return value
