"""Features for the symbols that the reading options `syllables` and `apart` make."""

from collections.abc import Collection, Iterator

from subreg.constraints.features import FeatureTable
from subreg.core.reading import Reading
from subreg.core.text.prosody import (
    CODA,
    HIGH_TONES,
    LOW_TONES,
    MAIN,
    MID_TONE,
    STRESSES,
    UNSTRESSED,
    Prosody,
)
from subreg.formats.sheets.feature_tables import FeatureSheet
from subreg.formats.sheets.ipa_features import IpaFeatures

Source = FeatureSheet | IpaFeatures


class ProsodicFeatures:
    """The segments have those of their table. Tones, stresses and codas have their own."""

    def __init__(self, segments: Source, prosody: Prosody) -> None:
        self._segments, self._prosody, self.names = segments, prosody, segments.names

    def table(self, alphabet: Collection[str]) -> FeatureTable:
        segments = list(filter(self._prosody.is_segment, alphabet))
        having = {value: set(has) for value, has in self._segments.table(segments).values.items()}
        for symbol in alphabet:
            for value in ["+segment"] if symbol in segments else _values(symbol):
                having.setdefault(value, set()).add(symbol)
        return FeatureTable(having)

    def others(self, alphabet: Collection[str]) -> FeatureTable:
        values = self._segments.others(list(filter(self._prosody.is_segment, alphabet))).values
        having = {
            value: set(filter(self._prosody.is_segment, has)) for value, has in values.items()
        }
        return FeatureTable(having | {"+segment": set().union(*having.values())})


def _values(symbol: str) -> Iterator[str]:
    if symbol == CODA:
        yield "+coda"
    elif symbol in STRESSES:
        yield "+beat"
        yield "-stressed" if symbol == UNSTRESSED else "+stressed"
        yield "+main_stress" if symbol == MAIN else "-main_stress"
    else:
        yield "+tone"
        if symbol in (*HIGH_TONES, MID_TONE, *LOW_TONES):
            yield "+high_tone" if symbol in HIGH_TONES else "-high_tone"
            yield "+low_tone" if symbol in LOW_TONES else "-low_tone"


def with_prosody(features: Source, reading: Reading) -> Source | ProsodicFeatures:
    prosody = Prosody.of(reading)
    return ProsodicFeatures(features, prosody) if prosody else features
