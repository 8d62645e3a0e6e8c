"""Agreement and word order in treebanks: conditions, room, the listing, and the scores."""

import json
import math
import random
from itertools import product

import pytest
from slips import planted, without_subjects

import subreg
import tree_oracle
from helpers import random_tree
from subreg import InputError

NUMBERS = ("Sing", "Plur")
ABSOLUTIVE = '*[nsubj Case=Abs αNumber] ↔ [AUX -α"Number[abs]"] unless first ◁ [conj] on []'


def conllu(number, words):
    """Each word is its own name, a tag, features, its head's name and a relation."""
    places = {word[0]: place for place, word in enumerate(words, 1)}
    rows = (
        f"{places[name]}\t{name}\t_\t{tag}\t_\t{features}\t{places.get(head, 0)}\t{rel}\t_\t_\n"
        for name, tag, features, head, rel in words
    )
    return f"# sent_id = s{number}\n{''.join(rows)}\n"


def ergative(count, seed=0):
    """The auxiliary indexes its arguments by their case, and two conjuncts make a plural.

    Four objects in five precede their verb, and one adverb in twenty follows it.
    """
    rng, sentences = random.Random(seed), []
    for number in range(count):
        subject, other = rng.choices(NUMBERS, (3, 1), k=2)
        is_transitive, is_coordinated = rng.random() < 0.5, rng.random() < 0.12
        indexed = "Plur" if is_coordinated else subject
        indices = f"Number[abs]={other}|Number[erg]=" if is_transitive else "Number[abs]="
        case = "Erg" if is_transitive else "Abs"
        words = [("s", "NOUN", f"Case={case}|Number={subject}", "v", "nsubj")]
        words += [("c", "NOUN", "_", "s", "conj")] if is_coordinated else []
        words += [("v", "VERB", "_", "", "root"), ("a", "AUX", indices + indexed, "v", "aux")]
        if is_transitive:
            thing = "o", "NOUN", f"Case=Abs|Number={other}", "v", "obj"
            words.insert(-2 if rng.random() < 0.8 else len(words), thing)
        words.insert(len(words) if rng.random() < 0.05 else 0, ("d", "ADV", "_", "v", "advmod"))
        sentences.append(conllu(number, words))
    return "".join(sentences)


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    path = tmp_path_factory.mktemp("treebank") / "ergative.conllu"
    path.write_text(long_tails(900), encoding="utf-8")
    return path


def long_tails(count, seed=0):
    """Clauses that differ in their adjuncts, since a repeated tree is one witness."""
    rng, sentences = random.Random(seed), []
    for number, text in enumerate(ergative(count, seed + 1).split("\n\n")[:-1]):
        rows = text.splitlines()[1:]
        verb = next(row.split("\t")[0] for row in rows if "\troot\t" in row)
        for place in range(len(rows) + 1, len(rows) + 4):
            tag = rng.choice(["NOUN", "PRON", "PROPN", "NUM", "SYM", "X"])
            rows.append(f"{place}\tx\t_\t{tag}\t_\t_\t{verb}\tdep\t_\t_")
        sentences.append("\n".join([f"# sent_id = t{number}", *rows, "\n"]))
    return "".join(sentences)


@pytest.fixture(scope="module")
def grammar(treebank):
    return subreg.learn(treebank, "robust", label="all")


def flips(write):
    trees = list(subreg.read(write("new.conllu", long_tails(200, seed=5)), label="all"))
    return trees, planted(trees, trees, random.Random(0))


def test_robust_finds_agreement_of_sisters_in_two_attributes_with_its_conditions(grammar, write):
    bans = [ban for ban in grammar.all_constraints() if "nsubj" in str(ban) and ban.guards]
    assert {ban.attributes for ban in bans} == {("Number", f"Number[{c}]") for c in ("abs", "erg")}
    assert all("unless first ◁ [conj]" in str(ban) for ban in bans)
    trees, errors = flips(write)
    assert subreg.evaluate(grammar, trees).good_accepted > 0.9
    assert (
        subreg.evaluate(grammar, bad=[bad for _, bad in errors["subject's number"]]).bad_rejected
        > 0.9
    )


def test_weighted_prefers_the_auxiliary_that_agrees(treebank, write):
    subreg.save(subreg.learn(treebank, "weighted", label="all"), "m.json")
    model, pairs = subreg.load("m.json"), flips(write)[1]["plural auxiliary"]
    good, bad = (model.check(trees) for trees in zip(*pairs, strict=True))
    assert len(pairs) > 30
    assert all(one.score > other.score for one, other in zip(good, bad, strict=True))


def test_the_listing_has_order_and_agreement_first_and_reads_back(grammar, treebank, write):
    entries = json.loads(str(subreg.show(grammar, "json")))["constraints"]
    (order,) = (entry for entry in entries[:2] if entry["gloss"] == "[obj] precedes its head")
    assert (order["ban"], order["rate"]) == (False, pytest.approx(0.8, abs=0.04))
    assert "unless that sister has a dependent [conj]" in str(entries[2:6])
    sections = [entry["section"].split()[0] for entry in entries]
    assert sections == sorted(sections)
    assert {"Agreement", "Selection,"} <= set(sections)
    assert not any("⋊" in entry["name"] or "◁ [root]" in entry["name"] for entry in entries)
    typed = subreg.load(write("g.grammar", str(subreg.show(grammar))))
    assert set(typed.all_constraints()) == set(grammar.all_constraints())


def test_a_tendency_is_saved_and_explained_and_rejects_nothing(grammar, run):
    subreg.save(grammar, "m.json")
    opened = subreg.load("m.json")
    assert (dict(opened.support).keys(), opened.tendencies) == (
        grammar.support.keys(),
        grammar.tendencies,
    )
    order = "*[] ◁ [obj Side=Right] on []"
    found = opened.explain(order, None)
    assert len(found.shown) == grammar.support[grammar.constraint(order)].observed > 20
    assert sum(opened.accepts(violation.item) for violation in found.shown) > 20
    for format in ("text", "tsv", "latex"):
        assert "tendency" in run("show", "m.json", "--format", format).out
    assert r"\leftrightarrow" in run("show", "m.json", "--format", "latex").out
    ranked = [match.name for match in subreg.compare_constraints(opened, grammar)]
    assert ranked == list(map(str, grammar.support))


def noisy_agreement(count):
    """The subject fails to agree in 4% of the sentences. So does one of six determiners."""
    rng, sentences = random.Random(0), []
    for number in range(count):
        value = rng.randrange(2)
        words = [("s", "NOUN", f"Number={NUMBERS[value ^ (number % 25 == 0)]}", "v", "nsubj")]
        words.append(("v", "VERB", f"Number={NUMBERS[value]}", "", "root"))
        for place in range(6):
            case = rng.randrange(5)
            slip = number % 25 == 1 and not place
            words.append((f"d{place}", "DET", f"Case=C{(case + slip) % 5}", f"n{place}", "det"))
            words.append((f"n{place}", "NOUN", f"Case=C{case}", "v", "obl"))
        sentences.append(conllu(number, words))
    return "".join(sentences)


@pytest.mark.parametrize(("room", "attributes"), [("7%", {"Number"}), (None, {"Number", "Case"})])
def test_the_room_goes_first_to_the_subject_and_is_a_tenth_by_default(room, attributes, write):
    path = write("t.conllu", noisy_agreement(500))
    model = subreg.learn(path, "robust", label="all", max_exceptions=room)
    assert {ban.attribute for ban in model.all_constraints()} - {""} == attributes
    # Candidates for errors come from the agreement that had no room, too.
    assert model.explain("all", None).total == 40


def test_an_order_without_exceptions_is_not_taken_to_be_implied(grammar):
    assert "*[] ◁ [aux Side=Left] on []" in map(str, grammar.all_constraints())


def test_a_singular_subject_may_demand_agreement_where_a_plural_does_not(write):
    rng, sentences = random.Random(0), []
    for number in range(600):
        subject = rng.choice(NUMBERS)
        verb = rng.choice(NUMBERS) if subject == "Plur" else subject
        words = [("s", "NOUN", f"Number={subject}", "v", "nsubj")]
        words.append(("v", "VERB", f"Number={verb}", "", "root"))
        words += [(f"x{n}", rng.choice("ABCDEFGH"), "_", "v", "dep") for n in range(3)]
        sentences.append(conllu(number, words))
    model = subreg.learn(write("t.conllu", "".join(sentences)), "robust", label="all")
    (found,) = (ban for ban in model.all_constraints() if ban.attribute)
    assert str(found) == "*[αNumber] ◁ [nsubj Number=Sing -αNumber] on []"
    typed = subreg.learn("t.conllu", "robust", label="all", constraints=write("c.txt", str(found)))
    assert typed.support[found].expected == pytest.approx(model.support[found].expected)


@pytest.mark.parametrize("learner", ["robust", "weighted"])
def test_random_values_and_sides_give_no_agreement_and_no_order(learner, write):
    rng, sentences = random.Random(0), []
    for number in range(500):
        roles = [("VERB", "", "root"), ("NOUN", "VERB", "nsubj"), ("AUX", "VERB", "aux")]
        roles += [("PRON", "VERB", "obj"), ("DET", "NOUN", "det")]
        values = (f"Number={rng.choice(NUMBERS)}|Number[abs]={rng.choice(NUMBERS)}" for _ in roles)
        words = [
            (tag, tag, v, head, rel) for (tag, head, rel), v in zip(roles, values, strict=True)
        ]
        sentences.append(conllu(number, rng.sample(words, len(words))))
    model = subreg.learn(write("t.conllu", "".join(sentences)), learner, label="all")
    assert not [c for c in model.support if c.attribute or "Side" in str(c)]


def test_a_slip_in_punctuation_comes_after_one_in_agreement(write):
    sentences = noisy_agreement(500).split("\n\n")[:-1]
    for number in range(500):
        head = 3 if number == 7 else 2
        sentences[number] += f"\n15\t.\t_\tPUNCT\t_\t_\t{head}\tpunct\t_\t_\n\n"
    model = subreg.learn(write("t.conllu", "".join(sentences)), "robust", label="all")
    names = [violation.item.name for violation in model.explain("all", None).shown]
    assert (len(names), names[-1]) == (41, "s7")


SISTERS = ["*[a αn] ↔ [b -αn] on []", "*[a αn] ↔ [-αm] on []", "*[αm] ↔ [b -αn] on []"]
OF_ONE_VALUE = ["*[a n=1 αn] ↔ [b -αn] on []", "*[αm] ◁ [n=2 -αn] on []"]
LABELS = [":".join(filter(None, p)) for p in product("ab", ["n=1", "n=2", ""], ["m=1", "m=2", ""])]


@pytest.mark.parametrize("text", [*SISTERS, "*[αm] ◁ [b -αn] on []", *OF_ONE_VALUE])
def test_weighted_sisters_and_attributes_keep_a_probability_and_the_literal_meaning(text, write):
    rng = random.Random(1)
    trees = [random_tree(rng, LABELS, 6) for _ in range(300)]
    typed = subreg.load(write("g.grammar", f"items: trees\nsplit-labels: :\n{text}\nend"))
    (ban,) = typed.all_constraints()
    obeying = [tree for tree in trees if not tree_oracle.violations(tree, ban)]
    model = subreg.learn(obeying, "weighted", split_labels=":", constraints=write("c.txt", text))
    assert (model.weighted[0].observed, model.weighted[0].weight > 2) == (0, True)
    shapes = [f"({r} ({x}) ({y}))" for r, x, y in product(LABELS, repeat=3)]
    assert 0.9 < math.fsum(math.exp(verdict.score) for verdict in model.check(shapes)) <= 1
    measured = subreg.learn(trees, "weighted", split_labels=":", constraints="c.txt")
    literal = {str(tree) for tree in trees if tree_oracle.violations(tree, ban)}
    assert measured.explain(1, None).total == len(literal) > 10


def test_weighted_refuses_a_condition_that_it_cannot_weigh(treebank, write):
    with pytest.raises(InputError, match="with no `if` or `unless`"):
        subreg.learn(treebank, "weighted", label="all", constraints=write("c.txt", ABSOLUTIVE))


def test_a_verb_that_takes_a_clause_needs_its_subject(write):
    entries = [
        *("start: C", "sizes: geometric:8", ":: T+ C-", "will :: V+ nom+ T-", "*[] Y [nom-] on []"),
        *("sleep :: D+ V-", "see :: D+ D+ V-", "give :: D+ D+ D+ V-", "she he :: D- nom-"),
        *("think say :: C+ D+ V-", "tell :: C+ D+ D+ V-", "her him :: D-"),
        *("the :: N+ D- nom-", "the :: N+ D-", "dog cat :: N-"),
    ]
    lexicon = subreg.load(write("l.lexicon", "\n".join(entries)))
    model = subreg.learn(subreg.sample(lexicon, 1_500), "robust", split_labels=":")
    bad = without_subjects(subreg.sample(lexicon, 200, seed=1))
    assert len(bad["C+:D+:V-"]) > 20
    assert {subreg.evaluate(model, bad=trees).bad_rejected for trees in bad.values()} == {1}
