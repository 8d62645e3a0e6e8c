"""Every way to apply rules agrees with the literal definition."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

import subreg
from helpers import all_words
from rule_oracle import random_rule, random_words, rewritten, rule_set
from subreg.alternations.surface import constraint_lines
from subreg.automata.transduction import Transducer
from subreg.formats.models.rule_files import rule_file_lines

needs_foma = pytest.mark.skipif(not shutil.which("flookup"), reason="needs foma")


def random_case(seed):
    chance = random.Random(seed)
    rules = rule_set(*(random_rule(chance) for _ in range(1 + seed % 4)))
    words = random_words(chance, 80)
    return rules, words, [rewritten(rules, word) for word in words]


def by_foma(command, words):
    subprocess.run(
        ["foma", "-q", "-e", command, "-e", "save stack r.bin", "-s"],
        check=True,
        capture_output=True,
    )
    text = "".join("".join(word) + "\n" for word in words)
    found = subprocess.run(
        ["flookup", "-i", "r.bin"], input=text, capture_output=True, encoding="utf-8"
    )
    blocks = found.stdout.split("\n\n")[:-1]
    return [sorted({line.split("\t")[1] for line in block.split("\n")}) for block in blocks]


def test_the_kernel_and_the_transducer_agree_with_the_definition():
    changing = 0
    for seed in range(80):
        rules, words, wanted = random_case(seed)
        assert [each.output for each in rules.derive(words)] == wanted, str(rules)
        machine = rules.transducer()
        assert list(map(machine.apply, words)) == [[form] for form in wanted], str(rules)
        changing += any(each.steps for each in rules.derive(words))
    assert changing > 50


@needs_foma
def test_foma_agrees_on_the_script_and_on_the_att_file(write):
    for seed in range(40):
        rules, words, wanted = random_case(seed)
        for name, command in (("r.foma", "source"), ("r.att", "read att"))[: 1 + (seed < 10)]:
            subreg.save_rules(rules, name)
            found = by_foma(f"{command} {name}", words)
            assert found == [["".join(form)] for form in wanted], f"{name}: {rules}"


@needs_foma
def test_symbols_stay_text_in_foma(write):
    write("r.rules", 'alphabet: 0 ? Rule1 "\\"" % ts\n0 → Rule1 / ? _\n"\\"" → ts / _ %\n')
    subreg.save_rules("r.rules", "r.foma")
    assert by_foma("source r.foma", ["?00", '"%"']) == [["?Rule10"], ['ts%"']]


def test_an_att_file_is_the_same_function(write):
    rules, words, wanted = random_case(7)
    subreg.save_rules(rules, "r.att")
    rows = [line.replace("@0@", "").split("\t") for line in Path("r.att").read_text().splitlines()]
    arcs = [(row[0], row[2], row[3], row[1]) for row in rows if len(row) == 4]
    machine = Transducer.from_arcs(arcs, ["0"], [row[0] for row in rows if len(row) == 1])
    assert list(map(machine.apply, words)) == [[form] for form in wanted]
    assert Path("r.syms").read_text().startswith("@0@\t0\n")


def test_printed_rules_read_back_equal(write):
    for seed in range(40):
        rules = random_case(seed)[0]
        subreg.save_rules(rules, "r.rules")
        assert subreg.load_rules("r.rules").rules == rules.rules


def test_compare_agrees_with_trying_short_words():
    words, verdicts = list(map(tuple, all_words("ouaebgtk+.", 3))), []
    for seed in range(40):
        chance = random.Random(seed)
        texts = [random_rule(chance) for _ in range(2)]
        one, other = rule_set(*texts), rule_set(*texts[::-1])
        found = subreg.compare_rules(one, other)
        verdicts.append(found.equivalent)
        if found.equivalent:
            tried = words + random_words(chance, 500)
            assert [d.output for d in one.derive(tried)] == [d.output for d in other.derive(tried)]
        else:
            assert rewritten(one, found.word) == found.first != found.second
            assert rewritten(other, found.word) == found.second
    assert 5 < sum(verdicts) < 35


@pytest.mark.parametrize(
    ("first", "second", "length"),
    [
        (
            ["[-syl] → [αvoi] / _ [αvoi +syl]"],
            ["[-syl] → [+voi] / _ {o u}", "{b g} → [-voi] / _ {a e}"],
            None,
        ),
        (["a → ∅ / a _"], ["a → ∅ / _ a on [], right to left", "+ → ∅"], None),
        (["∅ → a / _ a"], ["∅ → a / a _"], None),
        (["a → o / o _"], ["a → o / o _, left to right"], 3),
        (["t → k / a a a a a a a _"], [], 8),
    ],
)
def test_compare_sees_through_the_wording(first, second, length):
    found = subreg.compare_rules(rule_set(*first, kept=()), rule_set(*second, kept=()))
    assert (found.word and len(found.word)) == length


def test_a_transducer_stops_at_its_limit():
    with pytest.raises(subreg.LimitExceeded, match="states"):
        rule_set("t → k / a [] [] [] [] [] _ [] [] [] [] a").transducer(max_states=100)


@pytest.mark.parametrize(
    ("rule", "word", "output"),
    [
        ("[-syl] -> [-voi] / __ #", "b+ob+", "bot"),
        ("b → t / _ +", "bob+ob", "botob"),
        ("b → t / _ .", "ob.bo", "ot.bo"),
        ("b → t / o _ o", "o.bo", "o.to"),
        ("0 → e / t _ t", "tt+t", "tetet"),
        ("a → o / o _ on [+syl]", "otata", "otota"),
        ("a → o / o _ on [+syl], left to right", "otata", "ototo"),
        ("a → o / o _ on {[+syl] k}, left to right", "otaka", "otoka"),
        ("a → o / _ o on {a o}, right to left", "aeato", "oeoto"),
        ("Degemination: [-syl] → ∅ / _ [] if identical", "attka", "atka"),
    ],
)
def test_rules_mean_what_the_manual_says(rule, word, output):
    assert rule_set(rule).apply(word) == tuple(output)


@pytest.mark.parametrize(
    "rule",
    [
        "[-syl] → [-voi] / _ {[-voi] #}, right to left",
        "[+syl] → [αback βvoi] / [αback βvoi] _ on [+syl], left to right",
        "∅ → a / t _ k",
        "{t k} → ∅ / # _ o",
    ],
)
def test_the_bans_of_a_rule_hold_of_just_the_words_that_it_leaves(write, rule):
    rules = rule_set(rule)
    classes = [line for line in rule_file_lines(rules) if line.startswith(("class", "alphabet"))]
    lines = ["items: words", *classes, *constraint_lines(rules), "end"]
    grammar = subreg.load(write("g.grammar", "\n".join(lines)))
    words = all_words("ouaebgtk", 3)
    verdicts = [verdict.accepted for verdict in grammar.check(words)]
    assert verdicts == [not each.steps for each in rules.derive(map(tuple, words))]
