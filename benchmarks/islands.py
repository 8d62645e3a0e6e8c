"""Results on islands: `SUBREG_DATA=... python benchmarks/islands.py [PART...]`."""

import csv
import gzip
import random
import re
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import correlation, fmean, median
from unittest.mock import patch

from measure import row, run_command, run_parts

import subreg
from subreg.core.movement.dependencies import TreeMovement
from subreg.core.reading import Reading
from subreg.grammars.islands.trigrams import PathTrigrams

CONDITIONS = Path(__file__).parents[1] / "examples/island-conditions.trees"
TREEBANKS = {"IcePaHC": "brackets/icepahc-third", "CHILDES": "brackets/childes"}
SIZES, DRAWS = (1_000, 2_000, 4_000, 8_000, 16_000), 10


def files_of(data, name):
    return sorted((data / TREEBANKS[name]).glob("*.gz"))


@cache
def trees_of(data, name):
    return list(subreg.read(*files_of(data, name), traces=True))


def blockers(model):
    """Their labels, strongest first."""
    return [constraint.positions[0].description.has[0] for constraint in model.support]


def condition_scores(model):
    return {v.item.name: v.score for v in model.check(subreg.read(CONDITIONS))}


def island_effects(values):
    """How much more a long dependency costs with the island than without it."""

    def cost(island, structure):
        return values[f"{island}.{structure}.sh"] - values[f"{island}.{structure}.lg"]

    islands = sorted({condition.rsplit(".", 2)[0] for condition in values})
    return {island: cost(island, "isl") - cost(island, "non") for island in islands}


def rated(data, name):
    """Each sentence's condition and mean rating."""
    with (data / f"ratings/islands/{name}.csv").open(encoding="utf-8", newline="") as file:
        return [(r["item"].rpartition(".")[0], float(r["zscores"])) for r in csv.DictReader(file)]


def correlation_with(scores, sentences):
    return correlation([scores[name] for name, _ in sentences], [z for _, z in sentences])


def condition_means(sentences):
    groups = defaultdict(list)
    for condition, rating in sentences:
        groups[condition].append(rating)
    return {condition: fmean(group) for condition, group in groups.items()}


def with_gaps_at_random(item, rng):
    """Each gap moves to a phrase of its category in its filler's clause, as a rule a near one."""
    tree, symbols = TreeMovement(item, Reading(traces=True)), list(item.symbols)
    for landing, filler, gap, _ in tree.dependencies:
        below = {landing}
        for node in range(landing + 1, len(symbols)):
            if tree.mothers[node] in below and node != filler:
                below.add(node)
        category = tree.phrases[gap].category
        sites = sorted(n for n in below - {landing} if tree.phrases[n].category == category)
        (site,) = rng.choices(sites, [0.7 ** item.depths[node] for node in sites])
        mark = re.search(r":wh-:index=\d+", item.symbols[gap])[0]
        symbols[gap] = symbols[gap].replace(mark, "", 1)
        symbols[site] += mark
    return item._replace(symbols=tuple(symbols))


def treebanks(data, scratch):
    """The blockers: of each treebank, of its halves, and with its gaps placed at random"""
    for name in TREEBANKS:
        trees, rng = trees_of(data, name), random.Random(0)
        model = subreg.learn(trees, "islands")
        print(f"{name}, {len(trees):,} trees", *model.summary(), sep="\n")
        sources = sorted({tree.source for tree in trees})
        for half in sources[::2], sources[1::2]:
            part = [tree for tree in trees if tree.source in half]
            print(f"  every other file, {len(part):,}:", *blockers(subreg.learn(part, "islands")))
        moving = [tree for tree in trees if any(":filler" in label for label in tree.symbols)]
        shuffled = ([with_gaps_at_random(tree, rng) for tree in moving] for _ in range(DRAWS))
        print("  gaps at random:", *(blockers(subreg.learn(s, "islands")) for s in shuffled))


def ratings(data, scratch):
    """Child-directed speech against the ratings: island effects, and correlations"""
    scores = condition_scores(subreg.learn(trees_of(data, "CHILDES"), "islands"))
    published, everything = rated(data, "sprouse-2016-filtered"), rated(data, "sprouse-2016")
    others = [each for each in everything if each[0] not in dict(published)]
    effects = island_effects(scores)
    for title, sentences in ("published", published), ("other", others), ("all", everything):
        figures = (
            correlation_with(each, sentences) for each in [scores, condition_means(sentences)]
        )
        row(
            f"{len(sentences)} {title}: r; r of their conditions' means",
            *map("{:.3f}".format, figures),
        )
    for island, effect in island_effects(condition_means(everything)).items():
        row(f"{island}: in ratings; in scores", f"{effect:.2f}", f"{effects[island]:.1f}")


def evidence(data, scratch):
    """In how many of ten random samples a label is a blocker, or an island has an effect"""
    row("trees", *SIZES)
    for name in TREEBANKS:
        trees, rng = trees_of(data, name), random.Random(0)
        found, estimates = defaultdict(Counter), defaultdict(list)
        for size in SIZES:
            for _ in range(DRAWS):
                model = subreg.learn(rng.sample(trees, size), "islands")
                for label in blockers(model):
                    found[label][size] += 1
                for other in model.other_labels:
                    if other.trees_needed and size == SIZES[1]:
                        estimates[other.label].append(other.trees_needed)
                if name == "CHILDES":
                    for island, effect in island_effects(condition_scores(model)).items():
                        found[f"effect of {island}"][size] += effect > 1
        for label, counts in found.items():
            estimate = f"{median(estimates[label]):,.0f}" if estimates[label] else ""
            row(f"{name}: {label}", *(counts[size] for size in SIZES), estimate)
    print(f"  The last column has the median of the estimates from {SIZES[1]:,} trees.")
    trees = trees_of(data, "CHILDES")
    telling = [path for path in subreg.gap_paths(trees) if "SBAR=that" in path.labels[1:-1]]
    print("  Without", *(path.sentence for path in telling))
    others = [tree for tree in trees if all(tree != path.item for path in telling)]
    for island, effect in island_effects(condition_scores(subreg.learn(others, "islands"))).items():
        row(f"effect of {island}", f"{effect:.1f}")


def constants(data, scratch):
    """The blockers at other ratios; and held-out log probability of a path at other widths"""
    for name in TREEBANKS:
        trees = trees_of(data, name)
        for ratio in 0.1, 0.25, 0.5, 1:
            with patch("subreg.learners.islands.search.BLOCKING_RATIO", ratio):
                print(f"  {name}, ratio {ratio}:", *blockers(subreg.learn(trees, "islands")))
        paths = [path.labels for path in subreg.gap_paths(trees)]
        for width in 2, 3, 4:
            with patch("subreg.grammars.islands.trigrams.WIDTH", width):
                row(f"{name}, width {width}", f"{held_out(paths):.2f}")


def held_out(paths, folds=10):
    total = 0
    for fold in range(folds):
        start, end = (len(paths) * edge // folds for edge in (fold, fold + 1))
        trigrams = PathTrigrams.of(Counter(paths[:start] + paths[end:]))
        total += sum(map(trigrams.log_probability, paths[start:end]))
    return total / len(paths)


def tree_texts(files):
    for path in files:
        text, depth = "", 0
        for line in gzip.decompress(path.read_bytes()).decode().splitlines():
            text, depth = f"{text}{line}\n", depth + line.count("(") - line.count(")")
            if depth == 0 and text.strip():
                yield text
                text = ""


def speed(data, scratch):
    """Whole commands: seconds and megabytes. Then CPU seconds from Python"""
    for name in TREEBANKS:
        files, model = files_of(data, name), scratch / f"{name}.json"
        for command in (
            ["learn", *files, "--learner", "islands", "-o", model],
            ["check", model, *files],
        ):
            seconds, peak = run_command(*command, rounds=1)
            row(f"{command[0]}, {name}", f"{seconds:.1f}", f"{peak:.0f}")
        trees, seconds = list(tree_texts(files)), []
        for step in 10, 1:
            path = scratch / f"{name}-{step}.trees"
            path.write_text("".join(trees[::step]), encoding="utf-8")
            start = time.process_time()
            subreg.learn(path, "islands")
            seconds.append(time.process_time() - start)
        row(
            "a tenth; the whole; their ratio",
            *(f"{s:.2f}" for s in [*seconds, seconds[1] / seconds[0]]),
        )


if __name__ == "__main__":
    run_parts(treebanks, ratings, evidence, constants, speed)
