"""subreg beside neural networks: `SUBREG_DATA=... python benchmarks/neural.py [PART...]`.

It needs `pip install torch==2.13.0`, of which the CPU build will do.
"""

import math
import random
import time
from collections import defaultdict
from functools import partial
from itertools import product
from statistics import fmean

import torch
from formula import warm_up
from measure import row, run_parts
from mlregtest import accuracy, class_of, drawn, drawn_tests, halves, target_of
from networks import PAD, Encoder, Gru, LanguageModel, Transformer, label_loss, symbol_loss, trained
from scipy.stats import mannwhitneyu, spearmanr
from syntax import LEXICON, bad_trees
from weighted import rated_lexicons, words_of

import subreg
from subreg.core.errors import LimitExceeded

SIZES = (30, 100, 300, 1_000, 3_000, 10_000)
# One language of each: from the shaping half to tune on, and from the other half to test on.
TUNING_CLASSES = ("SP", "TLT", "LTT")
TESTED_CLASSES = ("SL", "SP", "TSL", "LT", "PT", "TLTT", "SF", "Reg")
# Each width with each learning rate.
GRIDS = {Gru: ((32, 64), (0.003, 0.01)), Transformer: ((16, 32), (0.003, 0.01))}
LANGUAGE_MODELS = ((32, 0.01), (128, 0.005))
# The most steps of training. A transformer's take about twice as long.
STEPS = {Gru: 1_200, Transformer: 600, LanguageModel: 1_500}
DEVELOPMENT_WORDS = 200


def timed(job, *arguments, **options):
    start = time.process_time()
    return job(*arguments, **options), time.process_time() - start


def one_of_each(names, classes):
    return [next(name for name in names if class_of(name) == kind) for kind in classes]


def classifier(kind, setting, target, sample):
    """Its accuracy on labelled words. For early stopping it gets further words, unlike ours."""
    encode = Encoder([target.alphabet])

    def tensors(good, bad):
        return encode([*good, *bad]), (torch.arange(len(good) + len(bad)) < len(good)).float()

    data = tensors(*sample), tensors(*drawn(target, DEVELOPMENT_WORDS, 500))
    network, _ = trained(kind, encode.size, *setting, label_loss, *data, STEPS[kind])

    def network_accuracy(good, bad):
        codes, labels = tensors(good, bad)
        return ((network(codes) > 0) == labels).float().mean().item()

    return network_accuracy


def tuned(kind, targets):
    """The setting with the best mean accuracy from 1,000 words."""
    means = {}
    for setting in product(*GRIDS[kind]):
        scores = []
        for target in targets:
            judge = classifier(kind, setting, target, drawn(target, 1_000, 0))
            scores += [judge(*each) for each in drawn_tests(target, 200).values()]
        means[setting] = fmean(scores)
        row(f"tuning {kind.__name__}, width and rate {setting}", f"{means[setting]:.3f}")
    return max(means, key=means.get)


def ours(learner, target, sample):
    """One that gives up is at chance."""
    try:
        return partial(accuracy, subreg.learn(sample.good, learner, bad=sample.bad))
    except LimitExceeded:
        return lambda good, bad: 0.5


def curve(data, scratch):
    """Mean errors on the four test sets, and CPU seconds: formula, edsm, GRU, transformer"""
    warm_up()
    shaping, set_aside = halves(data)
    targets = [target_of(data, name) for name in one_of_each(shaping, TUNING_CLASSES)]
    learners = [partial(ours, "formula"), partial(ours, "edsm")]
    learners += [partial(classifier, kind, tuned(kind, targets)) for kind in GRIDS]
    errors, seconds = defaultdict(list), defaultdict(list)
    for name in one_of_each(set_aside, TESTED_CLASSES):
        target = target_of(data, name)
        tests = drawn_tests(target).values()
        for size in SIZES:
            sample = drawn(target, size, 0)
            for learner in learners:
                judge, taken = timed(learner, target, sample)
                errors[size, learner].append(1 - fmean(judge(*each) for each in tests))
                seconds[size, learner].append(taken)
            row(f"{name}, {size:,} words", *(f"{errors[size, e][-1]:.3f}" for e in learners))
    for size in SIZES:
        row(f"{size:,} words", *(f"{fmean(errors[size, each]):.3f}" for each in learners))
        row("  seconds", *(f"{fmean(seconds[size, each]):.1f}" for each in learners))


def language_model(words):
    """For each of some words, its symbols' log probabilities. A tenth chooses width and steps."""
    words, encode = random.Random(0).sample(words, len(words)), Encoder(words)
    held = min(len(words) // 10, 1_000)
    data = (encode(words[held:]),), (encode(words[:held]),)
    networks = [
        trained(LanguageModel, encode.size, *setting, symbol_loss, *data, STEPS[LanguageModel])
        for setting in LANGUAGE_MODELS
    ]
    network, _ = min(networks, key=lambda each: each[1])

    def log_probabilities(words):
        codes = encode(words)
        rows = zip(network(codes), codes[:, 1:] != PAD, strict=True)
        return [logs[inside].tolist() for logs, inside in rows]

    return log_probabilities


def scores_of(model, items):
    """A model without scores gives 0 or -1. An unknown symbol is worst."""

    def score(verdict):
        if verdict.unknown:
            return -math.inf
        return verdict.accepted - 1 if verdict.score is None else verdict.score

    return list(map(score, model.check(items, 0)))


def word_scorers(words, features):
    """Those of robust, weighted and the GRU; and the seconds that each took to learn."""
    models = [timed(subreg.learn, words, n, features=features) for n in ("robust", "weighted")]
    gru, taken = timed(language_model, words)
    scorers = [partial(scores_of, model) for model, _ in models]
    scorers.append(lambda words: list(map(sum, gru(words))))
    return scorers, [f"{seconds:.1f}" for seconds in (*(s for _, s in models), taken)]


def area_under_curve(good, bad):
    """The chance that a good item scores above a bad one, with half for a tie."""
    return mannwhitneyu(good, bad).statistic / len(good) / len(bad)


def quechua(data, scratch):
    """Quechua roots: robust, weighted, GRU"""
    folder = data / "words/quechua-roots"
    words, features = words_of(folder / "LearningData.txt"), folder / "Features.txt"
    for learner in ("robust", "weighted"):
        subreg.learn(words[:200], learner, features=features)
    scorers, seconds = word_scorers(words, features)
    kinds = defaultdict(list)
    for line in (folder / "TestingData.txt").read_text(encoding="utf-8").splitlines():
        word, label = line.split("\t")[:2]
        kinds[label.startswith("legal")].append(tuple(word.split()))
    areas = (area_under_curve(score(kinds[True]), score(kinds[False])) for score in scorers)
    row("legal above illegal", *(f"{area:.3f}" for area in areas))
    row("  seconds", *seconds)
    words = random.Random(0).sample(sorted(set(words)), len(set(words)))
    training, held = words[len(words) // 5 :], words[: len(words) // 5]
    nats = sum(len(word) + 1 for word in held) * math.log(2)
    bits = (-sum(score(held)) / nats for score in word_scorers(training, features)[0][1:])
    row("bits per symbol of a fifth held out", "", *(f"{each:.3f}" for each in bits))


def ratings(data, scratch):
    """Spearman with mean ratings: robust, weighted, GRU"""
    for words, features, studies in rated_lexicons(data):
        scorers, seconds = word_scorers(words, features)
        for name, rated in studies.items():
            means = list(map(fmean, rated.values()))
            scores = (score(list(rated)) for score in scorers)
            row(
                name,
                *(
                    f"{spearmanr(s, means)[0]:.3f}" if len(set(s)) > 1 else "all alike"
                    for s in scores
                ),
            )
        row("  seconds", *seconds)


def brackets(tree):
    """Each label where its bracket opens, and a mark where one closes."""
    item = tree.item() if isinstance(tree, subreg.Tree) else tree
    tokens, following = [], [*item.depths[1:], 0]
    for label, depth, next_depth in zip(item.symbols, item.depths, following, strict=True):
        tokens += [label, *[")"] * (depth + 1 - next_depth)]
    return tokens


def trees(data, scratch):
    """From 1,000 English trees, good trees above bad ones of their size: robust, weighted, GRU"""
    lexicon = subreg.load(LEXICON)
    sample = subreg.sample(lexicon, 1_000, seed=100)
    seen = set(sample)

    def judged_trees(seed, count):
        good = subreg.sample(lexicon, 15 * count, seed=seed, word_lengths="4..22")
        return [tree for tree in good if tree not in seen], bad_trees(lexicon, seed, count)

    def areas(score, good, bad):
        by_size, found = defaultdict(list), defaultdict(list)
        for tree, value in zip(good, score(good), strict=True):
            by_size[len(brackets(tree))].append(value)
        for kind, group in bad.items():
            for tree, value in zip(group, score(group), strict=True):
                if others := by_size[len(brackets(tree))]:
                    found[kind].append(fmean((o > value) + (o == value) / 2 for o in others))
        return {kind: fmean(shares) for kind, shares in found.items()}

    development, test = judged_trees(101, 40), judged_trees(102, 100)
    learned = [timed(subreg.learn, sample, n, split_labels=":") for n in ("robust", "weighted")]
    gru, taken = timed(language_model, list(map(brackets, sample)))

    def pooled(pool, trees):
        return list(map(pool, gru(list(map(brackets, trees)))))

    # A tree's score is the sum or the least of its tokens', whichever does better.
    options = [partial(pooled, pool) for pool in (sum, min)]
    best = max(options, key=lambda score: fmean(areas(score, *development).values()))
    scorers = [*(partial(scores_of, model) for model, _ in learned), best]
    found = [areas(score, *test) for score in scorers]
    for kind in found[0]:
        row(kind, *(f"{each[kind]:.3f}" for each in found))
    row("the mean", *(f"{fmean(each.values()):.3f}" for each in found))
    row("  seconds", *(f"{seconds:.1f}" for seconds in (*(s for _, s in learned), taken)))


if __name__ == "__main__":
    run_parts(curve, quechua, ratings, trees)
