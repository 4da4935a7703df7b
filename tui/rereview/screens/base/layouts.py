"""Letters of other scripts, read by their place on the keyboard."""

import unicodedata
from functools import cache

_KEYS = "qwertyuiop[]asdfghjkl;'zxcvbnm,./"
_SHIFTED = 'QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>?'
# What each of those keys types in the script's usual layout. A space stands for no letter.
_LAYOUTS = {
    "Cyrillic": ("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю "),
    "Ukrainian": ("           ї", " і        є", "          "),
    "Belarusian": ("        ў   ", "           ", "          "),
    "Greek": (" ςερτυθιοπ  ", "ασδφγηξκλ  ", "ζχψωβνμ   "),
    "Hebrew": ("  קראטוןםפ  ", "שדגכעיחלךף ", "זסבהנמצתץ "),
    "Arabic": ("ضصثقفغعهخحجد", "شسيبلاتنمكط", "ئءؤر ىةوزظ"),
    "Korean": ("ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ  ", "ㅁㄴㅇㄹㅎㅗㅓㅏㅣ  ", "ㅋㅌㅊㅍㅠㅜㅡ   "),
}


@cache
def _places() -> dict[str, str]:
    places: dict[str, str] = {}
    for rows in _LAYOUTS.values():
        for letter, key, shifted in zip("".join(rows), _KEYS, _SHIFTED, strict=True):
            places |= {letter.upper(): shifted, letter: key}
    del places[" "]
    return places


def is_foreign(character: str) -> bool:
    """Whether it is of a script in which no key of ours can be typed."""
    if len(character) != 1 or unicodedata.category(character)[0] not in "LM":
        return False
    return not unicodedata.name(character, "").startswith("LATIN")


def latin_twin(character: str) -> str | None:
    """What the same key types in the US layout, if that is known."""
    return _places().get(character)
