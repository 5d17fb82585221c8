import json
import re
import subprocess
from functools import cache
from pathlib import Path

from tests.support.programs import need

ROOT = Path(__file__).parents[2]
LANGUAGES = sorted(path.stem for path in (ROOT / "web_client/locales").glob("*.js"))
SLOT = re.compile(r"\{(\w*)\}")

_ACCENTED = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "áƀçđéƒğĥíĵķĺɱñóþǫŕšţúṽŵẋýžÁƁÇĐÉƑĞĤÍĴĶĹṀÑÓÞǪŔŠŢÚṼŴẊÝŽ",
)


@cache
def catalogues():
    script = ROOT / "tests/web_client/catalogues.mjs"
    return json.loads(
        subprocess.run([need("node"), script], capture_output=True, check=True).stdout
    )


def stretched(text):
    """About 40% longer, and with no plain letter left, so that other text stands out."""
    if isinstance(text, dict):
        return {form: stretched(each) for form, each in text.items()}
    parts = re.split(r"(\{\w+\})", text)
    parts[::2] = [re.sub("([aeiouy])", r"\1\1", part).translate(_ACCENTED) for part in parts[::2]]
    return "".join(parts)


def texts_in(language):
    if language != "stretched":
        return catalogues()[language]["texts"]
    english = catalogues()["en"]["texts"]
    return {key: text if key == "direction" else stretched(text) for key, text in english.items()}
