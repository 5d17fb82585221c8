"""What a notification says, in the page's languages and in its catalogues' terms."""

from typing import Final, NamedTuple

import msgspec

from server.game.notifications import What


class _Texts(NamedTuple):
    nudge: str
    next_game: str
    seated: str
    turn: str


TEXTS: Final = {
    "en": _Texts(
        "{name} wants to play.",
        "The next game is about to begin.",
        "You have a seat at a table.",
        "It is your turn.",
    ),
    "de": _Texts(
        "{name} möchte spielen.",
        "Die nächste Partie beginnt gleich.",
        "Du hast einen Platz an einem Tisch.",
        "Du bist dran.",
    ),
    "es": _Texts(
        "{name} quiere jugar.",
        "El próximo encuentro está por empezar.",
        "Tienes asiento en una mesa.",
        "Es tu turno.",
    ),
    "fr": _Texts(
        "{name} veut jouer.",
        "La prochaine partie va commencer.",
        "Tu as une place à une table.",
        "À toi de jouer.",
    ),
    "pt-BR": _Texts(
        "{name} quer jogar.",
        "O próximo encontro já vai começar.",
        "Você tem um lugar em uma mesa.",
        "É a sua vez.",
    ),
    "zh-Hans": _Texts(
        "{name} 想玩牌。", "约好的牌局即将开始。", "牌桌上有你的座位了。", "轮到你了。"
    ),
    "ar": _Texts(
        "دعوة إلى اللعب من \u2068{name}\u2069.",
        "اللقاء القادم على وشك البدء.",
        "لك مقعد على طاولة.",
        "حان دورك.",
    ),
}
_BY_FIRST_PART: Final = {language.split("-")[0]: language for language in TEXTS}


class _PageSettings(msgspec.Struct):
    language: str | None = None


def known(language: str | None) -> str | None:
    return _BY_FIRST_PART.get((language or "").lower().split("-")[0])


def chosen_in(settings: str) -> str | None:
    """A profile's settings are the page's own, and may be any text."""
    try:
        return known(msgspec.json.decode(settings, type=_PageSettings).language)
    except (msgspec.DecodeError, RecursionError):
        return None


def payload(what: What, language: str, title: str, name: str, url: str, tag: str) -> bytes:
    return msgspec.json.encode(
        {
            "title": title,
            "body": getattr(TEXTS[language], what).format(name=name),
            "url": url,
            "tag": tag,
            "lang": language,
            "dir": "rtl" if language == "ar" else "ltr",
        }
    )
