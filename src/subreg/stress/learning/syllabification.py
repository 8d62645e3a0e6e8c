"""Learning how a dictionary divides its syllables, from its dots and its stress marks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from subreg.core.text.ipa import APPROXIMANTS, sound
from subreg.core.text.onsets import ONSETS
from subreg.stress.transcriptions import (
    ANY_CONSONANT,
    Cluster,
    Division,
    Syllabifier,
    Transcription,
    consonant_names,
    letter_pairs,
    possible_digraphs,
    usually_joined,
    with_digraphs,
)

# A departure from the usual rule must mend so many more words than it spoils. One may be a slip.
_LEAST_GAIN = 2
_LONGEST_DIVISION = 4
# Between vowels, many dictionaries write a voiced stop as the fricative that it becomes there.
_STOPS = str.maketrans("βðɣ", "bdɡ")

# How often each cluster has an onset of each size.
Evidence = Counter[Division]


def learned_division(words: Sequence[Transcription]) -> Syllabifier:
    """What begins words may begin syllables, and what never does may not; but dots know best."""
    initial = {pair for word in words for pair in letter_pairs(word.vowels[0].before)[:1]}
    possible = {pair for word in words for pair in possible_digraphs(word)}
    digraphs = frozenset(initial & possible)
    beginnings = {word.vowels[0].before for word in words}
    clusters = any(not digraphs.issuperset(letter_pairs(cluster)) for cluster in beginnings)
    usual = ONSETS[0] if clusters or not any(map(has_open_cluster, words)) else "single"
    shown = _shown(words, digraphs)

    # The rule that leaves the least to be listed.
    onsets = min(ONSETS, key=lambda o: (len(_taught(Syllabifier(o), shown).divisions), o != usual))
    return with_divisions(Syllabifier(onsets, *_vowel_runs(words), digraphs), words)


def with_divisions(division: Syllabifier, words: Sequence[Transcription]) -> Syllabifier:
    """With the divisions that its other rules leave to be said."""
    division, shown = replace(division, divisions=frozenset()), _shown(words, division.digraphs)
    return _taught(division, shown + _expected(words, division, {cluster for cluster, _ in shown}))


def _taught(division: Syllabifier, evidence: Evidence) -> Syllabifier:
    """The shorter divisions are settled first."""
    for size in range(1, _LONGEST_DIVISION + 1):
        for general in (True, False) if size > 1 else (False,):
            found = frozenset(_mending(division, evidence, size, general))
            division = replace(division, divisions=division.divisions | found)
    return division


def shows_clusters(words: Sequence[Transcription]) -> bool:
    return any(len(cluster) > 1 for cluster, _ in _shown(words, frozenset()))


def has_open_cluster(word: Transcription) -> bool:
    return any(len(vowel.before) > 1 and vowel.cut is None for vowel in word.vowels[1:])


def _mending(
    division: Syllabifier, evidence: Evidence, size: int, general: bool
) -> Iterator[Division]:
    """A `general` one begins with any consonant. It must mend several clusters, and spoil none."""
    gains: dict[Cluster, dict[int, Counter[Cluster]]] = {}
    for (cluster, onset), count in evidence.items():
        if len(cluster) >= size:
            ending = cluster[-size:]
            pattern = (ANY_CONSONANT, *ending[1:]) if general else ending
            was_right = division.onset_size(cluster) == onset
            for other in range(size + 1):
                by_ending = gains.setdefault(pattern, {}).setdefault(other, Counter())
                by_ending[ending] += count * ((other == onset) - was_right)
    for pattern, by_onset in gains.items():
        onset = max(by_onset, key=lambda onset: by_onset[onset].total())
        mended = sum(gain > 0 for gain in by_onset[onset].values())
        is_general = mended > 2 and min(by_onset[onset].values()) >= 0
        if by_onset[onset].total() >= _LEAST_GAIN and (is_general or not general):
            yield Division(pattern, onset)


def _shown(words: Sequence[Transcription], digraphs: frozenset[str]) -> Evidence:
    """Stress marks count too, unless the dictionary puts them right before the vowel."""
    vowels = Counter((v.before, v.cut, v.mark) for word in words for v in word.vowels[1:])
    marked = [
        (mark < len(before), count)
        for (before, _, mark), count in vowels.items()
        if before and mark is not None
    ]
    marks_count = sum(count if before_onset else -count for before_onset, count in marked) > 0
    evidence = Evidence()
    for (before, dot, mark), count in vowels.items():
        cluster, cut = with_digraphs(before, mark if dot is None and marks_count else dot, digraphs)
        if cluster and cut is not None:
            evidence[Division(consonant_names(cluster), len(cluster) - cut)] += count
    return evidence


def _expected(
    words: Sequence[Transcription], division: Syllabifier, shown: set[Cluster]
) -> Evidence:
    """Where nothing shows it, a consonant and an approximant are an onset if they begin words."""

    def names(clusters: Iterator[Cluster]) -> Iterator[Cluster]:
        return (consonant_names(with_digraphs(c, None, division.digraphs)[0]) for c in clusters)

    initial = Counter(cluster[-2:] for cluster in names(word.vowels[0].before for word in words))
    medial = set(names(v.before for word in words for v in word.vowels[1:] if v.cut is None))
    evidence = Evidence()
    for pair in {cluster[-2:] for cluster in medial} - {cluster[-2:] for cluster in shown}:
        if len(pair) == 2 and sound(pair[1]).letter in APPROXIMANTS and division.onsets != "single":
            count = initial[pair] or initial[pair[0].translate(_STOPS), pair[1]]
            evidence[Division(pair, 2)] = count
    return evidence


def _vowel_runs(words: Sequence[Transcription]) -> tuple[frozenset[str], frozenset[str]]:
    """The vowels that dots join, and those that they divide, against the usual rule."""
    # How much more often they are one syllable than not.
    joined = Counter[tuple[str, ...]]()
    for word in words:
        for last, vowel in zip((None, *word.vowels), word.vowels, strict=False):
            for size in range(2, min(len(vowel.sounds), 3) + 1):
                joined[vowel.sounds[:size]] += 1
            # A stress mark alone would divide them in any word, so it is no evidence.
            if last and not vowel.before and vowel.cut is not None and vowel.mark is None:
                joined[(*last.sounds, vowel.sounds[0])] -= 1
    margins, usual = Counter[str](), set()
    for run, margin in joined.items():
        sounds = list(map(sound, run))
        if not any(vowel.long or vowel.diphthong or not vowel.syllabic for vowel in sounds):
            margins[name := "".join(vowel.name for vowel in sounds)] += margin
            if len(sounds) == 2 and usually_joined(*sounds):
                usual.add(name)
    diphthongs = {name for name, margin in margins.items() if margin >= _LEAST_GAIN} - usual
    return frozenset(diphthongs), frozenset(n for n in usual if margins[n] <= -_LEAST_GAIN)
