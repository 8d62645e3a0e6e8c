"""Results on trees of bundles: `SUBREG_DATA=... python benchmarks/syntax.py [PART...]`."""

import random
import time
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from measure import row, run_command, run_parts

import subreg
from subreg.automata.trees.sampling import TreeCounts
from subreg.languages.trees import automaton_of_trees

LEXICON = Path(__file__).parents[1] / "examples/english.lexicon"
TREEBANKS = {"Finnish TDT": "ud/finnish-tdt/fi_tdt", "English EWT": "ud/english-ewt/en_ewt"}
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


def relabelled(tree, node, old, new):
    labels = list(tree.symbols)
    labels[node] = labels[node].replace(old, new)
    return tree._replace(symbols=tuple(labels))


def nodes_of(tree):
    """Each node with its features, its mother, and hers."""
    open_nodes = []
    for node, (label, depth) in enumerate(zip(tree.symbols, tree.depths, strict=True)):
        open_nodes[depth:] = [(node, label.split("|"))]
        if depth:
            yield *open_nodes[-1], *open_nodes[-2]


def flipped(trees, training, rng):
    """A determiner or adjective gets another value of a feature that it shares with its head."""
    values = {}
    for feature in (f for tree in training for label in tree.symbols for f in label.split("|")):
        values.setdefault(feature.partition("=")[0], set()).add(feature)
    for tree in trees:
        for node, own, _, head in nodes_of(tree):
            for feature in sorted(set(own) & set(head)) if own[1] in ("det", "amod") else ():
                if (name := feature.partition("=")[0]) in ("Case", "Number", "Gender"):
                    other = rng.choice(sorted(values[name] - {feature}))
                    yield tree, relabelled(tree, node, feature, other)


def postposed(trees):
    """A preposition without daughters is put right after its noun."""
    for tree in trees:
        nodes = list(nodes_of(tree))
        for node, own, mother, head in nodes:
            leaf = not any(other == node for _, _, other, _ in nodes)
            if own == ["ADP", "case", "Side=Left"] and head[0] in ("NOUN", "PROPN") and leaf:
                depths, later = tree.depths, range(node + 1, len(tree.depths))
                rights = [n for n, f, m, _ in nodes if m == mother and "Side=Right" in f]
                end = next(
                    (n for n in later if n in rights or depths[n] < depths[node]), len(depths)
                )
                order = [*range(node), *range(node + 1, end), node, *range(end, len(depths))]
                labels = relabelled(tree, node, "Left", "Right").symbols
                yield (
                    tree,
                    subreg.Item(tuple(labels[n] for n in order), tuple(depths[n] for n in order)),
                )


def treebank_rows(name, training, test, learners=("robust", "weighted")):
    tests = {"flipped": list(flipped(test, training, random.Random(0)))}
    if "English" in name:
        tests["postposed"] = list(postposed(test))
    for learner in learners:
        options = {"max_exceptions": "10%"} if learner == "robust" else {}
        model = subreg.learn(training, learner, label="all", **options)
        accepted = subreg.evaluate(model, test).good_accepted
        row(f"{name}, {learner}: accepted", f"{accepted:.1%}", len(model.all_constraints()))
        for kind, pairs in tests.items():
            verdicts = list(
                zip(*(model.check(own, 0) for own in zip(*pairs, strict=True)), strict=True)
            )
            if learner == "robust":
                results = [not bad.accepted for good, bad in verdicts if good.accepted]
            else:
                results = [good.score > bad.score for good, bad in verdicts]
            row(f"  {kind}, of {len(results):,}", f"{sum(results) / len(results):.1%}")
        for constraint in model.all_constraints()[:5] if learner == "weighted" else ():
            row(f"  {constraint}")


def sentences(data, stem, part):
    return list(subreg.read(data / f"{stem}-ud-{part}.conllu", label="all"))


def treebanks(data, scratch):
    """From dev to test. Of pairs whose original robust accepts, those caught; those preferred"""
    for name, stem in TREEBANKS.items():
        treebank_rows(name, sentences(data, stem, "dev"), sentences(data, stem, "test"))


def held_out(data, scratch):
    """The same within the dev files, a fifth of which is held out"""
    for name, stem in TREEBANKS.items():
        trees = sentences(data, stem, "dev")
        treebank_rows(name, [tree for n, tree in enumerate(trees) if n % 5], trees[::5])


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
    """Development data only: robust on 500 trees of the fragment and within Finnish dev"""
    lexicon, trees = subreg.load(LEXICON), sentences(data, TREEBANKS["Finnish TDT"], "dev")
    sample, bad = subreg.sample(lexicon, 5_000, seed=1), bad_trees(lexicon, 1, 100)
    training, held = [tree for n, tree in enumerate(trees) if n % 5], trees[::5]
    flips = [own for _, own in flipped(held, training, random.Random(0))]

    def measure(name):
        start = time.process_time()
        model = subreg.learn(sample[:500], "robust", split_labels=":")
        shares = [subreg.evaluate(model, sample[3_000:]).good_accepted]
        shares.append(fmean(caught(model, own) for own in bad.values()))
        other = subreg.learn(training, "robust", label="all", max_exceptions="10%")
        shares += [subreg.evaluate(other, held).good_accepted, caught(other, flips)]
        row(
            name,
            *(f"{n:.1%}" for n in shares),
            len(model.all_constraints()),
            f"{time.process_time() - start:.0f} s",
        )

    row("", "accepted", "caught", "accepted", "flips", "constraints")
    measure("the defaults")
    for name, value in {
        "blocks.BEAM": 1,
        "label_classes.MOST_COMMON": 16,
        "label_classes.REACH": 3,
        "tables.MOST_COUNTED": 1,
    }.items():
        with patch(f"subreg.learners.bundles.{name}", value):
            measure(f"{name.split('.')[-1]} = {value}")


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
    for name, stem in TREEBANKS.items():
        given = [data / f"{stem}-ud-dev.conllu", "--label", "all", "--learner"]
        jobs[f"{name}, robust"] = [*given, "robust", "--max-exceptions", "10%"]
        jobs[f"{name}, weighted"] = [*given, "weighted"]
    for name, arguments in jobs.items():
        seconds, peak = run_command("learn", *arguments, rounds=1)
        row(name, f"{seconds:.1f} s", f"{peak:.0f} MB")


if __name__ == "__main__":
    run_parts(fragment, treebanks, held_out, german, constants, speed)
