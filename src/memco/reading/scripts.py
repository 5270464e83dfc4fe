"""What differs between writing systems: marks on letters, case, punctuation, and whether words are set apart."""

import re
from itertools import chain
from unicodedata import category, normalize

# Scripts in common use have their marks in these ranges. Scanning all of Unicode would take a tenth of a second.
_MARKED = chain(range(0x300, 0x2100), range(0x3000, 0x3100), range(0xFE00, 0xFE30))
ACCENTS = "".join([each for each in map(chr, _MARKED) if category(each)[0] == "M"]) + "\u200c\u200d"
"""Accents, vowel signs and joiners. They belong to their word, though `\\w` and `isalpha` leave them out."""
INVISIBLE = "\0\u200b\u200e\u200f\u061c\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufe0e\ufe0f\ufeff"
"""They part words as a space does, say which way the text runs, or pick a glyph."""
FULL_STOPS = "。！？｡؟۔।॥։።။។"  # noqa: RUF001
PAUSES = "，、：；،؛\u037e…¿¡"  # noqa: RUF001
BRACKETS = "„「」『』（）【】《》〈〉"  # noqa: RUF001

# The rest are for use in a character class.
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
UNSPACED = f"{HAN}\u3041-\u309f\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
"""Han, hiragana, Thai, Lao, Burmese and Khmer. Katakana has no spaces either, but a run of it is one word."""
EMOJI = "\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"

_LETTER = re.compile(f"[{UNSPACED}]")
_GAP = re.compile(f"[{UNSPACED}{KATAKANA}][ \u200b](?=[{UNSPACED}{KATAKANA}])")
_WORD_LETTERS = 10  # with a space at least this often, the writer has set the words apart
_UNACCENTED = dict.fromkeys(map(ord, ACCENTS))
# What capitals do not show: Greek stress, and whether a Turkish i has a dot. A variation selector only picks a glyph.
_AS_IN_CAPITALS = str.maketrans("άέήίόύώΐΰı", "αεηιουωϊϋi", "\ufe0e\ufe0f")  # noqa: RUF001


def caseless(word: str) -> str:
    """The same for a word in any case, with its accents composed or not."""
    if word.isascii():
        return word.lower()
    return normalize("NFC", normalize("NFD", word).casefold().replace("i\u0307", "i")).translate(_AS_IN_CAPITALS)


def is_alpha(word: str) -> bool:
    return word.isalpha() or (not word.isascii() and word.translate(_UNACCENTED).isalpha())


def runs_on(text: str) -> bool:
    """Whether a text has words with nothing between them."""
    return not text.isascii() and len(_LETTER.findall(text)) > _WORD_LETTERS * len(_GAP.findall(text))
