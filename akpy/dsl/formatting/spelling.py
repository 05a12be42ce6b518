"""How numbers and phrases are spelt."""

from akpy.dsl.formatting.original import Original
from akpy.dsl.syntax import NUMBER, SYMBOL, Phrase, Token
from akpy.dsl.values import digits_and_unit

UNITS = ("dB", "st", "cents", "Hz", "kHz", "s", "ms", "m", "deg", "%", "bpm", "bar", "bars", "beat", "beats")
_SPELLINGS = {unit.lower(): f" {unit}" for unit in UNITS} | {"": ""}


def spelt(original: Original, token: Token) -> str:
    parts = digits_and_unit(token.text) if token.type == NUMBER else None
    if parts and (unit := _SPELLINGS.get(parts[1].lower())) is not None:
        return parts[0] + unit
    return as_written(original, token)


def as_written(original: Original, token: Token) -> str:
    if token.type == SYMBOL:
        return token.text
    return " ".join(original.written(token).split()) if token.type == NUMBER else original.written(token)


def phrase_text(original: Original, phrase: Phrase, *, may_name: bool = False) -> str:
    words = [spelt(original, token) for token in phrase]
    if may_name and len(phrase) > 1 and phrase[0].is_name:
        # A name is expected here, so the `3m` of `sound 3m` may be no length.
        words[1] = as_written(original, phrase[1])
    tight = {index for index in range(1, len(phrase) - 1) if _joins_digits(phrase[index - 1 : index + 2])}
    return "".join(
        word if index == 0 or index in tight or index - 1 in tight else f" {word}"
        for index, word in enumerate(words)
    )


def _joins_digits(three: Phrase) -> bool:
    """Tell `0..1` and `4/4` from `1 s .. 2 s` and `grass / high`."""
    left, symbol, right = three
    return (
        symbol.word in ("..", "/")
        and all(each.type == NUMBER and each.text[-1].isdigit() for each in (left, right))
        and not right.text.startswith(".")
    )
