"""Where the consonants between two vowels are divided, if a transcription does not say."""

from collections.abc import Sequence

from subreg.core.text.ipa import APPROXIMANTS, sound

ONSETS = ("rising", "single", "maximal")

_ONSET_OBSTRUENTS = frozenset([*"pbtdʈɖcɟkɡqɢfɸβθ", "P", "B", "T", "D", "K", "G", "F", "TH"])
_SIBILANTS = frozenset([*"sʃ", "S", "SH"])


def onset_size(cluster: Sequence[str], onsets: str) -> int:
    """How many of the consonants between two vowels begin the second syllable."""
    letters = [sound(text).letter for text in cluster[-3:]]
    if len(letters) < 2 or onsets == "single":
        return min(len(letters), 1)
    coronal_lateral = letters[-2].lower() in ("t", "d", "θ", "th") and letters[-1] in "lɫL"
    rising = letters[-2] in _ONSET_OBSTRUENTS and (
        letters[-1] in APPROXIMANTS or sound(cluster[-1]).glide
    )
    size = 1 + (rising and not coronal_lateral)
    return size + (onsets == "maximal" and len(letters) > size and letters[-size - 1] in _SIBILANTS)
