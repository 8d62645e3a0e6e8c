"""Parsers' objects in; CoNLL-U with faults, and requests of Grew, out."""

import random
from types import SimpleNamespace

import pytest

import grew_oracle
import subreg
from subreg import InputError

UD = "items: trees\nlabel: all\n{}\nend\n"
AGREEMENT = "*[αNumber] ◁ [nsubj -αNumber] on []"
SENTENCES = """\
# sent_id = a
# text = Dogs don't bark
1\tDogs\tdog\tNOUN\t_\tNumber=Plur\t4\tnsubj\t_\t_
2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdo\tdo\tAUX\t_\t_\t4\taux\t_\t_
3\tn't\tnot\tPART\t_\t_\t4\tadvmod\t_\t_
4\tbark\tbark\tVERB\t_\tNumber=Plur\t0\troot\t_\t_

# sent_id = b
1\tBark\tbark\tVERB\t_\tNumber=Plur|Person=3\t0\troot\t0:root\t_
2\tit\tit\tPRON\t_\tNumber=Sing\t1\tnsubj\t1:nsubj\tSpaceAfter=No

"""
ROWS = [
    [line.split("\t") for line in block.splitlines() if line[0] != "#" and line[1] != "-"]
    for block in SENTENCES.split("\n\n")[:-1]
]


@pytest.fixture
def model(write):
    return subreg.load(write("g.grammar", UD.format(AGREEMENT)))


def as_stanza():
    names = "id", "text", "lemma", "upos", "xpos", "feats", "head", "deprel"

    def word(row):
        fields = (
            None if field == "_" else int(field) if field.isdigit() else field for field in row
        )
        return SimpleNamespace(**dict(zip(names, fields, strict=False)))

    return SimpleNamespace(sentences=[SimpleNamespace(words=list(map(word, s))) for s in ROWS])


def as_spacy():
    """Tokens are numbered through the whole document, and a root is its own head."""
    spans, start = [], 0
    for rows in ROWS:
        tokens = [
            SimpleNamespace(
                i=start + place,
                text=row[1],
                lemma_=row[2],
                pos_=row[3],
                tag_="",
                morph=row[5].strip("_"),
                dep_=row[7].replace("root", "ROOT"),
            )
            for place, row in enumerate(rows)
        ]
        for token, row in zip(tokens, rows, strict=True):
            token.head = tokens[int(row[6]) - 1] if int(row[6]) else token
        spans.append(tokens)
        start += len(tokens)
    return SimpleNamespace(sents=spans)


class TokenList(list):
    to_tree = None


def as_conllu():
    def token(row):
        features = dict(pair.split("=") for pair in row[5].split("|")) if row[5] != "_" else None
        fields = {"id": int(row[0]), "form": row[1], "lemma": row[2], "upos": row[3]}
        return fields | {"feats": features, "head": int(row[6]), "deprel": row[7]}

    sentences = [TokenList(map(token, rows)) for rows in ROWS]
    sentences[0].insert(1, {"id": (2, "-", 3), "form": "don't"})
    return sentences


def from_the_library():
    return pytest.importorskip("conllu").parse(SENTENCES)


@pytest.mark.parametrize("parsed", [as_stanza, as_spacy, as_conllu, from_the_library])
def test_a_parsers_objects_are_read_as_their_file_is(parsed, model, write):
    path = write("t.conllu", SENTENCES)

    def judged(data):
        verdicts = model.check(data)
        return [(v.accepted, v.item.symbols, v.item.depths, v.item.sentence()) for v in verdicts]

    assert judged(parsed()) == judged(subreg.read(path))
    assert [verdict.accepted for verdict in model.check(parsed())] == [True, False]
    for options in ({}, {"label": "lemma+Number"}, {"label": "all"}):
        learned, wanted = subreg.learn(parsed(), **options), subreg.learn(path, **options)
        assert (learned.alphabet, learned.reading.label) == (wanted.alphabet, wanted.reading.label)


def test_what_is_wrong_with_a_document_is_named(model):
    document = as_stanza()
    assert not model.accepts(document)
    with pytest.raises(InputError, match="has 2 sentences"):
        model.score(document)
    with pytest.raises(InputError, match="no word has a feature `nmuber`"):
        subreg.learn([document], label="Nmuber")
    document.sentences[1].words[1].head = 7
    with pytest.raises(InputError, match="item 2:2: the HEAD 7"):
        model.accepts(document)
    document.sentences[0].words[0].head = None
    with pytest.raises(InputError, match="depparse"):
        model.accepts(document)


def test_check_notes_each_fault_on_its_words_and_changes_nothing_else(model, run, write):
    checked = run("check", "g.grammar", write("t.conllu", SENTENCES), "--format", "conllu")
    lines = checked.out.splitlines(keepends=True)
    assert (checked.status, f"# subreg_fault_1 = {AGREEMENT}\n" in lines) == (1, True)
    assert [line.split("\t")[-1] for line in lines if "SubregFault" in line] == [
        "SubregFault=1\n",
        "SpaceAfter=No|SubregFault=1\n",
    ]
    kept = "".join(line for line in lines if not line.startswith("# subreg_"))
    assert kept.replace("|SubregFault=1", "").replace("SubregFault=1", "_") == SENTENCES
    again = run("check", "g.grammar", write("again.conllu", checked.out), "--format", "conllu")
    assert again.out == checked.out
    spaced = write("spaced.conllu", SENTENCES.replace("0:root\t_", "0:root\t_ "))
    assert run("check", "g.grammar", spaced, "--format", "conllu").out == checked.out
    mended = write("mended.conllu", checked.out.replace("Number=Sing", "Number=Plur"))
    assert "ault" not in run("check", "g.grammar", mended, "--format", "conllu").out
    rejected = run("check", "g.grammar", "t.conllu", "--format", "conllu", "--rejected").out
    assert rejected == checked.out.partition("\n\n")[2]


def test_faults_are_in_comments_where_a_file_has_no_column_for_them(model, run, write):
    rows = "v\tVERB\tNumber=Plur\t0\troot\n#\tSYM\tNumber=Sing\t1\tnsubj\n"
    head = "# global.columns = FORM UPOS FEATS HEAD DEPREL\n"
    out = run("check", "g.grammar", write("t.conllup", head + rows), "--format", "conllu").out
    assert out.startswith(head)
    assert out.endswith(f"# subreg_fault_1_words = 1,2\n{rows}\n")
    trees = write("t.trees", "(a (b))")
    assert "not read as one" in run("check", "g.grammar", trees, "--format", "conllu").err


def random_sentence(rng):
    size, rows = rng.randint(1, 5), []
    order = rng.sample(range(1, size + 1), size)
    for number in range(1, size + 1):
        head = rng.choice(order[: order.index(number)] or [0])
        relation = rng.choice(["obj", "nsubj", "nsubj:pass"]) if head else "root"
        values = f"Case={rng.choice(['A', 'B', 'A,B', 'C'])}", f"Case[psor]={rng.choice('AB')}"
        features = "|".join(rng.sample(values, rng.choice([0, 1, 2, 2]))) or "_"
        tag = rng.choice(["NOUN", "VERB"])
        rows.append(f"{number}\tw\t_\t{tag}\t_\t{features}\t{head}\t{relation}\t_\t_\n")
    return "".join(rows)


@pytest.mark.parametrize(
    "text",
    [
        "*[VERB ¬Case=A] ◁ [nsubj Side=Right ¬nsubj:pass] on []",
        "*[Side=Left] ◁ [nsubj:_ Case=B] on []",
        "*[¬Side=Right] ◁ {obj, NOUN} on []",
        "*[αCase] ◁ [obj -αCase] unless first ◁ [nsubj] on []",
        '*[nsubj αCase] ↔ [-α"Case[psor]"] on []',
        "*[VERB] ◁ [] if first ◁ [obj] on []",
        "*[nsubj] Y [obj] on []",
        "*[VERB] ◁ [NOUN] Y [VERB] on []",
        "*[] ◁ [obj] ◁ ⋉ on []",
        "*⋊ ◁ [NOUN] on []",
        "*⋊ ◁ [obj] on {obj, VERB}",
        "*[VERB] ◁ [obj] on {VERB, nsubj}",
        "*[NOUN] ◁ ⋉ on {NOUN, obj}",
        "under [VERB] exactly 1 [nsubj] on []",
        "under [root] at least 2 [] on []",
        "under [VERB] at most 1 [obj] on {VERB, obj}",
    ],
)
def test_a_request_of_grew_finds_just_the_exceptions(text, write):
    rng = random.Random(0)
    sentences = [random_sentence(rng) for _ in range(150)]
    trees = list(subreg.read(write("t.conllu", "\n".join(sentences)), label="all"))
    alphabet = " ".join({f'"{label}"' for tree in trees for label in tree.symbols})
    model = subreg.load(write("g.grammar", UD.format(f"alphabet: {alphabet}\n{text}")))
    requests = str(subreg.show(model, "grew")).split("\n\n")
    found = [any(grew_oracle.is_found(each, s) for each in requests) for s in sentences]
    assert found == [not verdict.accepted for verdict in model.check(trees)]
    assert any(found)


def test_what_grew_cannot_state_is_marked_and_other_models_are_refused(run, write):
    write("g.grammar", UD.format("under [VERB] match [nsubj] [obj]? on []"))
    shown = run("show", "g.grammar", "--format", "grew")
    assert "cannot state this" in shown.out
    assert "cannot state 1 constraint" in shown.err
    assert "CoNLL-U" in run("show", "regex:a", "--format", "grew").err


def test_a_grammar_of_plain_labels_has_requests_too(write):
    shown = str(subreg.show(subreg.learn(write("t.conllu", SENTENCES)), "grew"))
    assert 'X [upos="NOUN"]' in shown
