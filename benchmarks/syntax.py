"""Results on trees of bundles: `SUBREG_DATA=... python benchmarks/syntax.py [PART...]`."""

import random
import time
from collections import defaultdict
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean

from measure import changed, row, run_command, run_parts
from slips import planted, without_subjects

import subreg
from subreg.automata.trees.sampling import TreeCounts
from subreg.languages.trees import automaton_of_trees
from subreg.learners.bundles.tables import Prices

LEXICON = Path(__file__).parents[1] / "examples/english.lexicon"
SHAPING = {"German": "german-gsd", "Finnish": "finnish-tdt", "English": "english-ewt"}
SET_ASIDE = {"French": "french-sequoia", "Czech": "czech-pud", "Basque": "basque-bdt"}
TREEBANKS = SHAPING | SET_ASIDE
WH = "on {wh+, wh-}"
ONE_MOVER, ONE_SUBJECT = f"under [wh+] exactly 1 [wh-] {WH}", "under [nom+] exactly 1 [nom-]"
SOME_MOVER, NO_SECOND = (f"under [wh+] at {end} 1 [wh-] {WH}" for end in ("least", "most"))
# For each kind: how the constraints that are lifted begin, and those that must be violated once.
KINDS = {
    "that-trace": ["*[that]"],
    "whether-island": ["*[Q- ¬wh+]"],
    "adjunct island": ["*[A-]"],
    "wh-island": [ONE_MOVER, SOME_MOVER, NO_SECOND, f"*[wh+] ◁ [wh+] {WH}"],
    "two movers": [ONE_MOVER, NO_SECOND],
    "no mover": [ONE_MOVER, SOME_MOVER],
    "no mover, above a question": [ONE_MOVER, SOME_MOVER, f"*[wh+] ◁ [wh+] {WH}"],
    "no landing site": ["*⋊ ◁ [wh-]"],
    "missing subject": [ONE_SUBJECT, "under [nom+] at least 1 [nom-] on {nom+, nom-}"],
    "case": ["*[] Y [nom-]"],
    "subject agreement": ["*[nom+ α"],
    "agreement in the noun phrase": ["*[N+ α"],
}


def violating(lexicon, lifted, wanted, count, rng):
    """Trees of the lexicon without one constraint, which violate each of `wanted` just once."""

    def grammar(constraints):
        return subreg.ListedGrammar(lexicon.alphabet, constraints, "trees", lexicon.reading)

    machine = automaton_of_trees(grammar(c for c in lexicon.all_constraints() if c != lifted))
    for constraint in wanted:
        machine = machine.intersected(automaton_of_trees(grammar([constraint])).complement())
    counts = TreeCounts(machine, lexicon.label_weights)
    sizes = [size for size in range(4, 23) if counts.has_size(size)]
    trees = [counts.drawn(rng.choice(sizes), rng) for _ in range(10 * count)]
    once = subreg.violation_matrix(grammar(wanted), trees).counts
    fitting = (t for t, own in zip(trees, once, strict=True) if max(own) == 1)
    return list(fitting)[:count]


def bad_trees(lexicon, seed, count=300):
    rng, found = random.Random(seed), {}
    for kind, (start, *texts) in KINDS.items():
        (lifted,) = (own for own in lexicon.all_constraints() if str(own).startswith(start))
        wanted = list(map(lexicon.constraint, texts)) or [lifted]
        found[kind] = violating(lexicon, lifted, wanted, count, rng)
    frames = [own for own in lexicon.all_constraints() if " match " in str(own)]
    each = count // len(frames)
    found["selection"] = [t for own in frames for t in violating(lexicon, own, [own], each, rng)]
    return found


def caught(model, trees):
    return subreg.evaluate(model, bad=trees).bad_rejected


def fragment(data, scratch, sizes=(100, 300, 1_000, 3_000, 10_000, 100_000), seed=100):
    """The English fragment: good accepted, bad caught, the worst kind, constraints, seconds"""
    lexicon = subreg.load(LEXICON)
    trees, bad = subreg.sample(lexicon, max(sizes), seed=seed), bad_trees(lexicon, seed)
    seen = set(trees)
    good = [tree for tree in subreg.sample(lexicon, 5_000, seed=seed + 1) if tree not in seen]
    for size in sizes:
        for learner, options in ("robust", {"split_labels": ":"}), ("mtsl", {}), ("cutia", {}):
            start = time.process_time()
            model = subreg.learn(trees[:size], learner, **options)
            seconds, shares = time.process_time() - start, {k: caught(model, bad[k]) for k in bad}
            accepted = subreg.evaluate(model, good).good_accepted
            figures = accepted, sum(shares.values()) / len(shares), min(shares.values())
            count = len(model.all_constraints()) if options else ""
            row(
                f"{size:,} trees, {learner}",
                *(f"{n:.1%}" for n in figures),
                count,
                f"{seconds:.1f}",
            )
            for kind, share in shares.items() if options and size == 10_000 else ():
                row(f"  {kind}, of {len(bad[kind])}", "", f"{share:.1%}")


def halves(data, name):
    """The training and the test sentences. A treebank with one file is cut in the middle."""
    files = [
        sorted((data / "ud" / TREEBANKS[name]).glob(f"*-{p}.conllu*")) for p in ("dev", "test")
    ]
    parts = [list(subreg.read(*paths, label="all")) for paths in files if paths]
    middle = len(parts[0]) // 2
    return parts if parts[1:] else (parts[0][:middle], parts[0][middle:])


def thirds(data, name):
    """Each third of the training sentences in turn is held out."""
    trees = halves(data, name)[0]
    ends = [len(trees) * n // 3 for n in range(4)]
    return [(trees[:start] + trees[end:], trees[start:end]) for start, end in pairwise(ends)]


def outcomes(learner, splits):
    """By kind, whether each test sentence is accepted, and whether each planted error is found."""
    found = defaultdict(list)
    for training, test in splits:
        model = subreg.learn(training, learner, label="all")
        originals = dict(zip(map(id, test), model.check(test, 0), strict=True))
        found["accepted"] += [verdict.accepted for verdict in originals.values()]
        for kind, pairs in planted(test, training, random.Random(0)).items():
            verdicts = model.check([bad for _, bad in pairs], 0)
            for (tree, _), bad in zip(pairs, verdicts, strict=True):
                good = originals[id(tree)]
                if learner == "weighted":
                    found[kind].append(good.score > bad.score)
                elif good.accepted:
                    found[kind].append(not bad.accepted)
    return found


def treebank_rows(data, names, splits):
    for name, learner in product(names, ("robust", "weighted")):
        row(f"{name}, {learner}")
        for kind, results in outcomes(learner, splits(data, name)).items():
            row(f"  {kind}, of {len(results):,}", f"{fmean(results):.1%}")


def treebanks(data, scratch):
    """From dev to test. Of pairs whose original robust accepts, those caught; those preferred"""
    treebank_rows(data, SHAPING, lambda *which: [halves(*which)])


def set_aside(data, scratch):
    """The same for the treebanks that the method was not shaped on"""
    treebank_rows(data, SET_ASIDE, lambda *which: [halves(*which)])


def held_out(data, scratch):
    """The same within the dev files, by thirds"""
    treebank_rows(data, SHAPING, thirds)


def listings(data, scratch):
    """The first 20 lines of robust, and its first 20 candidates for errors"""
    for name in TREEBANKS:
        model = subreg.learn(halves(data, name)[0], "robust", label="all")
        print(name, subreg.show(model, "tsv", limit=20), sep="\n")
        print(*subreg.explain(model, "all", limit=20).lines(), sep="\n")


def missing_subjects(data, scratch):
    """A lexicon with ditransitives, whose objects have no feature of their own: those caught"""
    path = scratch / "ditransitive.lexicon"
    text = LEXICON.read_text(encoding="utf-8").replace(" acc ", " ")
    path.write_text(f"{text}give :: D+ D+ D+ V-\ntell :: C+ D+ D+ V-\n", encoding="utf-8")
    model = subreg.learn(subreg.sample(path, 3_000, seed=100), "robust", split_labels=":")
    good = subreg.sample(path, 1_000, seed=101)
    row("good trees accepted", f"{subreg.evaluate(model, good).good_accepted:.1%}")
    for verb, bad in without_subjects(good).items():
        row(f"{verb}, of {len(bad):,}", f"{caught(model, bad):.1%}")


def german(data, scratch):
    """German wh-copying, 7 trees: the constraints that each illicit tree violates"""
    folder = data / "brackets/german-wh"
    for most in (2, 4):
        model = subreg.learn(folder / "dialect1.json", "bufia", split_labels=":", max_features=most)
        row(f"up to {most} features", len(model.all_constraints()))
        for verdict in model.check(subreg.read(folder / "illicit.json")):
            names = dict.fromkeys(str(fault.constraint) for fault in verdict.violations)
            row("  " + "; ".join(names if most == 2 else ()), len(names))


def constants(data, scratch):
    """robust on 500 trees of the fragment: accepted, caught, constraints"""
    lexicon = subreg.load(LEXICON)
    sample, bad = subreg.sample(lexicon, 5_000, seed=1), bad_trees(lexicon, 1, 100)
    changes = {
        "blocks.BEAM": 1,
        "label_classes.MOST_COMMON": 16,
        "label_classes.REACH": 3,
        "tables.MOST_COUNTED": 1,
    }
    for name in changed("learners.bundles", changes.items()):
        model = subreg.learn(sample[:500], "robust", split_labels=":")
        accepted = subreg.evaluate(model, sample[3_000:]).good_accepted
        share = fmean(caught(model, trees) for trees in bad.values())
        row(name, f"{accepted:.1%}", f"{share:.1%}", len(model.all_constraints()))


def treebank_constants(data, scratch):
    """robust by thirds of German and Finnish dev: accepted; subjects, adpositions, modifiers"""
    splits = {name: thirds(data, name) for name in ("German", "Finnish")}
    changes = {
        "room.LEADING_WORTH": 16,
        "room.AGREEMENT_WORTH": 1,
        "room.LEAST_AGREEING": 32,
        "room.LEAST_ORDERED": 8,
        "room.UNSEEN_EXCEPTIONS": 0,
        "splits.MAX_CONDITIONS": 0,
    }
    kinds = "accepted", "subject's number", "adposition", "determiner or adjective"
    for name in changed("learners.bundles", changes.items()):
        for language, parts in splits.items():
            found = outcomes("robust", parts)
            row(f"{name}, {language}", *(f"{fmean(found[kind]):.1%}" for kind in kinds))


def selection_constants(data, scratch):
    """robust on two thirds of German and Finnish dev: the rest accepted, constraints, seconds"""
    splits = {name: thirds(data, name)[0] for name in ("German", "Finnish")}
    changes = {
        "robust.SELECTION_CLASSES": 2_000,
        "robust.SELECTION_SCORE": 0.01,
        "robust.SELECTION_PRICES": Prices(exception=4.0, nat=2.0),
    }
    subreg.learn(splits["German"][0][:100], "robust", label="all")
    for name in changed("learners.bundles", changes.items()):
        for language, (training, test) in splits.items():
            start = time.process_time()
            model = subreg.learn(training, "robust", label="all")
            seconds = time.process_time() - start
            accepted = f"{subreg.evaluate(model, test).good_accepted:.1%}"
            row(f"{name}, {language}", accepted, len(model.all_constraints()), f"{seconds:.1f}")


def speed(data, scratch):
    """Whole commands: seconds, peak memory"""
    trees = scratch / "english.trees"
    trees.write_text("\n".join(map(str, subreg.sample(LEXICON, 10_000))), encoding="utf-8")
    subreg.learn([subreg.Tree("a", "b")], "weighted")
    jobs = {
        "10,000 trees of the fragment, robust": [
            trees,
            "--split-labels",
            ":",
            "--learner",
            "robust",
        ]
    }
    for (name, folder), learner in product(TREEBANKS.items(), ("robust", "weighted")):
        path = min((data / "ud" / folder).glob("*.conllu*"))
        jobs[f"{name}, {learner}"] = [path, "--label", "all", "--learner", learner]
    for name, arguments in jobs.items():
        seconds, peak = run_command("learn", *arguments, rounds=1)
        row(name, f"{seconds:.1f} s", f"{peak:.0f} MB")


def growth(data, scratch):
    """CPU seconds for a tenth of a treebank's sentences, and for all; the ratio"""
    for name, learner in product(["Finnish"], ("robust", "weighted")):
        trees, seconds = [tree for part in halves(data, name) for tree in part], []
        subreg.learn(trees[:20], learner, label="all")
        for sample in (trees[::10], trees):
            start = time.process_time()
            subreg.learn(sample, learner, label="all")
            seconds.append(time.process_time() - start)
        figures = (f"{each:.1f}" for each in (*seconds, seconds[1] / seconds[0]))
        row(f"{name}, {len(trees):,} trees, {learner}", *figures)


if __name__ == "__main__":
    run_parts(
        *(fragment, missing_subjects, treebanks, set_aside, held_out, listings, german),
        *(constants, treebank_constants, selection_constants, speed, growth),
    )
