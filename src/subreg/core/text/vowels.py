"""The features of vowels, by the IPA's chart. They need no feature table."""

from functools import lru_cache

from subreg.core.text.ipa import is_nasal, sound

HEIGHTS, BACKNESSES = ("high", "mid", "low"), ("front", "central", "back")
_LETTERS = {
    "high": "iyɪʏɩɨʉᵻᵿɿʅʮʯɯıuʊɷᴜ",
    "mid": "eøᴇɛœəɚɘɵɜɝɞɤoʌɔ",
    "low": "æɶaᴀɐɑɒ",
    "front": "iyɪʏɩeøᴇɛœæɶ",
    "central": "ɨʉᵻᵿɿʅʮʯəɚɘɵɜɝɞaᴀɐ",
    "back": "ɯıuʊɷᴜɤoʌɔɑɒ",
    "round": "yʏøœɶʉᵿʮʯɵɞuʊɷᴜoɔɒ",
}
# No diphthong has these.
_OF_MONOPHTHONGS = {"schwa": "əɚ", "reduced": "əɚɘɐɪɩᵻʊɷᵿ", "lax": "əɚɘɐɪɩᵻʊɷᵿʏɛœɜɝɞʌɔæ"}
VOWEL_FEATURES = (*_OF_MONOPHTHONGS, *_LETTERS, "nasal")
# The CMU's dictionary writes AH and ER both with stress and without.
_ARPABET = dict(
    zip(
        "AA AE AH AO AW AX AXR AY EH ER EY IH IX IY OW OY UH UW UX".split(),
        "ɑæəɔaəɚaɛɚeɪᵻioɔʊuʉ",
        strict=True,
    )
)


@lru_cache(maxsize=10_000)
def vowel_features(vowel: str) -> frozenset[str]:
    """A diphthong has the height, backness and rounding of its first part.

    >>> sorted(vowel_features("ẽ")), sorted(vowel_features("AY"))
    (['front', 'mid', 'nasal'], ['central', 'low'])
    """
    letter = _ARPABET.get(vowel) or sound(vowel).letter[0]
    chart = _LETTERS if sound(vowel).diphthong else _LETTERS | _OF_MONOPHTHONGS
    features = {feature for feature, letters in chart.items() if letter in letters}
    return frozenset(features | {"nasal"} if is_nasal(vowel) else features)
