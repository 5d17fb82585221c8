"""What Chromium 85, the oldest television's browser, lacks according to MDN's support data."""

import json
import re
from functools import cache

from tests.support.catalogues import ROOT
from tests.support.programs import missing

OLDEST = 85
DATA = ROOT / "node_modules/@mdn/browser-compat-data/data.json"
OLD_UNITS = {"em", "rem", "px", "vw", "vh", "vmin", "vmax", "ch", "fr", "deg", "turn", "s", "ms"}

_TAKE_AWAY = """
for (const [name, member] of %s) {
    const owner = name.split('.').reduce((within, part) => within?.[part], window);
    if (owner) Reflect.deleteProperty(owner, member);
}
{
    const listen = EventTarget.prototype.addEventListener;
    EventTarget.prototype.addEventListener = function (type, listener, options) {
        const old = options?.signal ? {...options, signal: undefined} : options;
        listen.call(this ?? window, type, listener, old);
    };
}"""


@cache
def _data():
    if not DATA.exists():
        missing("MDN's support data", "install Node.js and run `npm ci`")
    return json.loads(DATA.read_bytes())


def _is_too_new(feature):
    support = feature.get("__compat", {}).get("support", {}).get("chrome")
    if support is None:
        return False
    return not any(
        float(re.sub(r"[^\d.]", "", str(one["version_added"])) or "inf") <= OLDEST
        for one in (support if isinstance(support, list) else [support])
        if not one.keys() & {"flags", "prefix", "alternative_name"}
    )


@cache
def as_chromium_85():
    """Give a script that takes every newer class, function and property out of a page."""
    gone = []
    for name, kind in (_data()["api"] | _data()["javascript"]["builtins"]).items():
        if _is_too_new(kind):
            gone.append(("window", name))
        for member in (member for member, feature in kind.items() if _is_too_new(feature)):
            owners = ["window"] if name == "Window" else [name, f"{name}.prototype"]
            gone += [(owner, member.removesuffix("_static")) for owner in owners]
    return _TAKE_AWAY % json.dumps(gone)


def too_new_in(sheet):
    """List the properties, values, functions, selectors, rules and units that it would ignore."""
    css = _data()["css"]
    types = css["types"]
    functions = types["color"] | types["image"] | types["gradient"] | types
    used = [(f"@{name}", css["at-rules"].get(name)) for name in re.findall(r"@([\w-]+)", sheet)]
    for selector in re.findall(r"(?:^|(?<=[{}]))[^{}@]+(?={)", sheet):
        names = re.findall(r":([\w-]+)", selector)
        used += [(f":{name}", css["selectors"].get(name)) for name in names]
    found = {":not(a list)"} if re.search(r":not\([^()]*[ ,>]", sheet) else set()
    for name, value in re.findall(r"(?<=[{;])([\w-]+):([^;{}]+)(?=[;}])", sheet):
        known = {} if name.startswith("-") else css["properties"].get(name)
        used.append((name, known))
        for word in re.findall(r"(?<![\w#-])[a-z][a-z-]*", value):
            used.append((f"{name}:{word}", (known or {}).get(word, {})))
        used += [(f"{f}()", functions.get(f, {})) for f in re.findall(r"([\w-]+)\(", value)]
        found |= set(re.findall(r"(?<![\w#])[\d.]+([a-z]+)\b", value)) - OLD_UNITS
        if re.fullmatch(r"(align|justify)-(items|self|content)", name) and value in (
            "start",
            "end",
        ):
            found.add(f"{name}:{value}")  # a flex container ignores these before Chromium 93
    return found | {name for name, feature in used if feature is None or _is_too_new(feature)}
