"""Errors planted in trees. Those of a treebank, read with `label="all"`, come as pairs."""

from collections import Counter
from typing import NamedTuple

import subreg

# A Basque verb indexes its subject by the subject's case.
INDEXED = {"Case=Abs": "[abs]", "Case=Erg": "[erg]"}
OTHER_VALUE = {"Sing": "Plur", "Plur": "Sing", "1": "3", "2": "3", "3": "1"}


class Word(NamedTuple):
    node: int
    features: list[str]
    head: int

    @property
    def relation(self):
        return self.features[1].partition(":")[0]

    def value(self, attribute):
        values = (f.partition("=")[2] for f in self.features if f.startswith(attribute + "="))
        return next(values, "")


def words_of(tree):
    words, path = [], [-1]
    for node, (label, depth) in enumerate(zip(tree.symbols, tree.depths, strict=True)):
        path[depth + 1 :] = [node]
        words.append(Word(node, label.split("|"), path[depth]))
    return words


def relabelled(tree, word, old, new):
    labels = list(tree.symbols)
    labels[word.node] = "|".join(new if feature == old else feature for feature in word.features)
    return tree._replace(symbols=tuple(labels))


def modifier_flips(trees, training, rng):
    """A determiner or adjective gets another value of a feature that it shares with its head."""
    values = {}
    for feature in {f for tree in training for label in tree.symbols for f in label.split("|")}:
        values.setdefault(feature.partition("=")[0], set()).add(feature)
    for tree in trees:
        words = words_of(tree)
        for word in (word for word in words if word.features[1] in ("det", "amod")):
            for feature in sorted(set(word.features) & set(words[word.head].features)):
                if (name := feature.partition("=")[0]) in ("Case", "Number", "Gender"):
                    apart = (v for v in values[name] if feature.partition("=")[2] not in v)
                    yield tree, relabelled(tree, word, feature, rng.choice(sorted(apart)))


def subject_flips(trees, attribute):
    """A verb or an auxiliary that agrees with its subject gets another value. Also which it is."""
    for tree in trees:
        words = words_of(tree)
        for subject in (word for word in words if word.relation == "nsubj"):
            value, head = subject.value(attribute), words[subject.head]
            index = next((INDEXED[f] for f in subject.features if f in INDEXED), "")
            auxiliaries = [w for w in words if w.head == head.node and w.relation in ("aux", "cop")]
            is_verb = head.features[0] in ("VERB", "AUX")
            for verb in auxiliaries or ([head] if is_verb else []):
                name = attribute + index if verb.value(attribute + index) else attribute
                if value in OTHER_VALUE and verb.value(name) == value:
                    flip = relabelled(tree, verb, f"{name}={value}", f"{name}={OTHER_VALUE[value]}")
                    yield tree, flip, bool(auxiliaries) and value == "Plur"


def adpositions(tree):
    """Those of nouns that have no daughters themselves."""
    words = words_of(tree)
    heads = {word.head for word in words}
    for word in words:
        is_of_noun = word.head >= 0 and words[word.head].features[0] in ("NOUN", "PROPN")
        if word.features[:2] == ["ADP", "case"] and is_of_noun and word.node not in heads:
            yield word


def moved_adpositions(trees, training):
    """One on the usual side of its noun is put right next to it on the other."""
    sides = Counter(word.value("Side") for tree in training for word in adpositions(tree))
    usual, rare = sorted(("Left", "Right"), key=sides.__getitem__, reverse=True)
    for tree in trees:
        words, depths = words_of(tree), tree.depths
        for word in (word for word in adpositions(tree) if word.value("Side") == usual):
            others = [node for node in range(len(words)) if node != word.node]
            after_noun = (
                node
                for node in others[word.head + 1 :]
                if depths[node] < depths[word.node]
                or (words[node].head == word.head and words[node].value("Side") == "Right")
            )
            place = next(map(others.index, after_noun), len(others))
            order = [*others[:place], word.node, *others[place:]]
            labels = relabelled(tree, word, f"Side={usual}", f"Side={rare}").symbols
            yield tree, subreg.Item(*(tuple(row[n] for n in order) for row in (labels, depths)))


def without_subjects(trees):
    """By the features of the verb: the trees of a Minimalist lexicon, each less one subject."""
    found = {}
    for tree in (tree.item() for tree in trees):
        labels, depths = tree.symbols, tree.depths
        for word in (word for word in words_of(tree) if ":nom-" in labels[word.node]):
            later = range(word.node + 1, len(labels))
            end = next((node for node in later if depths[node] <= depths[word.node]), len(labels))
            rest = subreg.Item(*(row[: word.node] + row[end:] for row in (labels, depths)))
            found.setdefault(labels[word.head].partition("::")[2], []).append(rest)
    return found


def planted(trees, training, rng):
    """By kind."""
    number = list(subject_flips(trees, "Number"))
    return {
        "subject's number": [(good, bad) for good, bad, _ in number],
        "plural auxiliary": [(good, bad) for good, bad, is_plural in number if is_plural],
        "subject's person": [(good, bad) for good, bad, _ in subject_flips(trees, "Person")],
        "adposition": list(moved_adpositions(trees, training)),
        "determiner or adjective": list(modifier_flips(trees, training, rng)),
    }
