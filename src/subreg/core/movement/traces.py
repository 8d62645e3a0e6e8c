"""A tree with co-indexed traces, as a tree of bundles on which tiers can state islands.

A filler is no ancestor of its gap, and a relative clause is an island for all gaps but its own. So
a node `wh+` is put between the clause of each filler and its daughters, and the gap gets `wh-`.
A `wh+` that another dependency passes gets `wh-` too, as if the mover had stopped there. Then a
dependency crosses a phrase just if the phrase is the mother of a `wh-` on the tier of the three.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from subreg.core.items import Item, mothers_of, tour
from subreg.core.limits import MAX_SYMBOLS
from subreg.core.movement.penn_labels import Label, parsed_label, trace_of
from subreg.core.reading import TRACE_MARK

# The features that say what part a node plays in movement.
LICENSEE = "wh"
LANDING, MOVER, FILLER, INDEX = f"{LICENSEE}+", f"{LICENSEE}-", "filler", "index="
UNPAIRED_GAP, UNPAIRED_FILLER = "unpaired-gap", "unpaired-filler"
ARGUMENT_GAP, DISPLACED_GAP = "argument-gap", "displaced-gap"
# It also shows that the tree has been read so already.
ROOT = "root"
CONJUNCT = "conjunct"
ROLES = frozenset(
    [LANDING, MOVER, FILLER, UNPAIRED_GAP, UNPAIRED_FILLER, ARGUMENT_GAP, DISPLACED_GAP, ROOT]
)

_CLAUSES = frozenset(["SBAR", "CP"])
_QUESTIONS = frozenset(["SBARQ"])
_COMPLEMENTISERS = frozenset(["IN", "COMP", "C", "CS", "DT", "SUB_CONJ"])
_COORDINATORS = frozenset(["CC", "CONJ", "CONJP"])
# In the Penn historical corpora, this phrase holds each conjunct but the first.
_LATER_CONJUNCT, _SHARING_CONJUNCT = "CONJP", "CONJP-ATB"


def is_minimalist(root_label: str) -> bool:
    return "::" in root_label


def with_traces(item: Item) -> Item:
    """Words, dependency trees, Minimalist trees, and trees that were read so, stay as they are."""
    if item.depths is None or item.numbers is not None or not item.symbols:
        return item
    if is_minimalist(item.symbols[0]) or item.symbols[0].endswith(TRACE_MARK + ROOT):
        return item
    return _PennTree(item).marked()


@lru_cache(maxsize=MAX_SYMBOLS)
def _bundle(label: Label) -> str:
    """`CP-REL-SPE` is a `CP`, a `CP-REL` and a `CP-SPE`."""
    tags = () if label.is_empty_tag else label.tags
    return TRACE_MARK.join([label.category, *(f"{label.category}-{tag}" for tag in tags)])


class _PennTree:
    def __init__(self, item: Item) -> None:
        self.item = item
        self._take_nodes(item)
        self.mothers = mothers_of(self.depths)
        self.daughters: defaultdict[int, list[int]] = defaultdict(list)
        for node, mother in enumerate(self.mothers):
            self.daughters[mother].append(node)
        del self.daughters[-1]
        # Features that a node gets beside those of its label.
        self.added: defaultdict[int, list[str]] = defaultdict(list)
        self.conjuncts: set[int] = set()
        self.subjects: set[int] = set()
        # The indices of the traces.
        self.cited: set[str] = set()

    def _take_nodes(self, item: Item) -> None:
        """A leaf that carries no word is a word itself."""
        depths, forms = item.depths or (), item.forms or [""] * len(item.symbols)
        self.labels: list[Label] = []
        self.depths: list[int] = []
        self.forms: list[str] = []
        last_at: dict[int, int] = {}
        for symbol, depth, below, form in zip(
            item.symbols, depths, [*depths[1:], 0], forms, strict=True
        ):
            if form or below > depth or not depth:
                last_at[depth] = len(self.labels)
                self.labels.append(parsed_label(symbol))
                self.depths.append(depth)
                self.forms.append(form)
            else:
                mother = last_at[depth - 1]
                self.forms[mother] = f"{self.forms[mother]} {symbol}".lstrip()

    def marked(self) -> Item:
        for mother, daughters in self.daughters.items():
            if len(daughters) > 1:
                self._find_conjuncts(mother, daughters)
                self._find_subject(daughters)
        indices = dict(self._edge_traces())
        gaps_of = self._paired(indices) if indices else {}
        for number, (filler, gaps) in enumerate(sorted(gaps_of.items()), 1):
            self.added[filler] += [FILLER, f"{INDEX}{number}"]
            for gap in gaps:
                self.added[gap] += [MOVER, f"{INDEX}{number}"]
            self._excuse_sharing_conjuncts(filler, gaps)
        for node, label in enumerate(self.labels):
            if label.category in _CLAUSES and not (label.tags or self._is_empty(node)):
                self.added[node].insert(0, f"{label.category}={self._introducer(node)}")
            elif label.is_wh_phrase and node not in gaps_of and self._lacks_its_gap(node):
                self.added[node].append(UNPAIRED_FILLER)
        for node in self.conjuncts:
            self.added[node].insert(0, CONJUNCT)
        for node in self.subjects:
            self.added[node].insert(0, "NP=subject")
        self.added[0].append(ROOT)
        return self._with_landing_sites(self._landing_sites(gaps_of))

    def _find_conjuncts(self, mother: int, daughters: list[int]) -> None:
        """Two or more phrases of their mother's category, with a coordinator after the first.

        In the historical corpora just the first conjunct is a sister of the coordinator's phrase.
        It is no island there, since it often has the only trace of movement out of all.
        """
        category, alike, coordinated = self.labels[mother].category, list[int](), False
        for node in daughters:
            if self.labels[node].category in _COORDINATORS:
                coordinated = coordinated or bool(alike)
            elif self.labels[node].category == category or (
                category == "UCP" and node in self.daughters
            ):
                alike.append(node)
        if coordinated and len(alike) > 1:
            self.conjuncts.update(alike)

    def _find_subject(self, daughters: list[int]) -> None:
        """Where no function tag says so, it is the last noun phrase before a verb phrase."""
        candidate = None
        for node in daughters:
            category, tags = self.labels[node][:2]
            if "SBJ" in tags:
                return
            if category == "NP" and not tags:
                candidate = node
            elif category == "VP" and candidate is not None:
                # Within a noun phrase, the verb phrase is a reduced relative.
                if self.labels[self.mothers[node]].category != "NP":
                    self.subjects.add(candidate)
                return

    def _edge_traces(self) -> Iterator[tuple[int, str]]:
        """Each gap of movement to a clause's edge, with its index. Other gaps get their feature."""
        for node, form in enumerate(self.forms):
            tag = self.labels[node]
            if not (form and (form[0] == "*" or tag.is_empty_tag)):
                continue
            if trace := trace_of(form, tag):
                mother = self.mothers[node]
                alone = tag.is_empty_tag and mother >= 0 and len(self.daughters[mother]) == 1
                gap = mother if alone else node
                # The Penn Arabic Treebank has the index on the phrase: (NP-1 (-NONE- *T*)).
                if not trace.number and trace.kind == "edge":
                    trace = trace._replace(number=self.labels[gap].number)
                    self.labels[gap] = self.labels[gap]._replace(number="")
                self.cited.add(trace.number)
                if trace.kind == "edge":
                    yield gap, trace.number
                else:
                    argument = trace.kind == "argument"
                    self.added[gap].append(ARGUMENT_GAP if argument else DISPLACED_GAP)

    def _paired(self, indices: dict[int, str]) -> dict[int, list[int]]:
        """Each filler's gaps. Of the phrases with its index, a gap takes the nearest above it."""
        fillers_at = defaultdict(list)
        for node, label in enumerate(self.labels):
            if label.number and node:
                fillers_at[self._clause_of(node)].append(node)
        in_reach: defaultdict[str, list[int]] = defaultdict(list)
        if self.labels[0].number:
            in_reach[self.labels[0].number].append(0)
        entered, gaps_of = set[int](), defaultdict[int, list[int]](list)
        for node, entering in tour(self.depths):
            if not entering:
                entered.remove(node)
                for filler in fillers_at.get(node, ()):
                    in_reach[self.labels[filler].number].pop()
                continue
            entered.add(node)
            if node in indices:
                nearest = in_reach[indices[node]][-1:]
                if not nearest:
                    self.added[node].append(UNPAIRED_GAP)
                elif nearest[0] in entered:
                    # As in a parenthetical "she said", which cites the clause around it.
                    self.added[node].append(DISPLACED_GAP)
                elif self._is_raising(nearest[0], node):
                    self.added[node].append(ARGUMENT_GAP)
                else:
                    gaps_of[nearest[0]].append(node)
            for filler in reversed(fillers_at.get(node, ())):
                in_reach[self.labels[filler].number].append(filler)
        return gaps_of

    def _clause_of(self, filler: int) -> int:
        """Its mother, or that of the wh-phrase around it."""
        clause = self.mothers[filler]
        while clause and self.labels[clause].is_wh_phrase:
            clause = self.mothers[clause]
        return clause

    def _is_raising(self, filler: int, gap: int) -> bool:
        """Some treebanks write *T* for movement to the subject's place as well."""
        label, said = self.labels[filler], self.labels[self.daughters.get(gap, [gap])[0]].tags
        is_subject = "SBJ" in label.tags or filler in self.subjects
        return is_subject and not (label.is_wh_phrase or "TPC" in label.tags or "ABAR" in said)

    def _excuse_sharing_conjuncts(self, filler: int, gaps: list[int]) -> None:
        """Movement across the board, out of several conjuncts at once, leaves no island."""
        clause, branches = self._clause_of(filler), defaultdict[int, list[int]](list)
        for node in gaps if len(gaps) > 1 else ():
            while node != clause:
                branches[self.mothers[node]].append(node)
                node = self.mothers[node]
                if len(branches[node]) > 1:
                    break
        for sisters in branches.values():
            for node in sisters if len(sisters) > 1 else ():
                self.conjuncts.discard(node)
                if self.labels[node].category == _LATER_CONJUNCT:
                    self.labels[node] = Label(_SHARING_CONJUNCT)

    def _is_empty(self, phrase: int) -> bool:
        return all(self.labels[node].is_empty_tag for node in self.daughters.get(phrase, ()))

    def _introducer(self, clause: int) -> str:
        """What tells one clause from another where no function tag does."""
        for node in self.daughters[clause]:
            if self.labels[node].is_wh_phrase:
                in_noun_phrase = clause and self.labels[self.mothers[clause]].category == "NP"
                return "relative" if in_noun_phrase else "WH"
            if self.labels[node].category in _COMPLEMENTISERS:
                word = self.forms[node].lower().replace(TRACE_MARK, "").replace(" ", "_")
                if word[:1].isalpha():
                    return word
        return "0"

    def _lacks_its_gap(self, node: int) -> bool:
        """Whether a wh-phrase has an index that no trace cites, or opens a clause without one."""
        if number := self.labels[node].number:
            return number not in self.cited
        return node > 0 and self.labels[self.mothers[node]].category in _CLAUSES | _QUESTIONS

    def _landing_sites(self, gaps_of: dict[int, list[int]]) -> dict[int, str]:
        """For each clause with a filler, the label of the node that is put below it."""
        if not gaps_of:
            return {}
        # The highest clause, and so the first, in which a gap at or below each node has its filler.
        highest = [len(self.labels)] * len(self.labels)
        for filler, gaps in gaps_of.items():
            for gap in gaps:
                highest[gap] = self._clause_of(filler)
        for node in reversed(range(1, len(highest))):
            highest[self.mothers[node]] = min(highest[self.mothers[node]], highest[node])
        passed = TRACE_MARK.join([LANDING, MOVER])
        clauses = map(self._clause_of, gaps_of)
        return {clause: passed if highest[clause] < clause else LANDING for clause in clauses}

    def _with_landing_sites(self, landing_sites: dict[int, str]) -> Item:
        symbols, depths, forms = list(map(_bundle, self.labels)), self.depths, self.forms
        for node, features in self.added.items():
            symbols[node] = TRACE_MARK.join([symbols[node], *features])
        if landing_sites:
            nodes, depth_below = [], {-1: 0}
            for node, mother in enumerate(self.mothers):
                depth = depth_below[mother]
                nodes.append((symbols[node], depth, forms[node]))
                if node in landing_sites:
                    depth += 1
                    nodes.append((landing_sites[node], depth, ""))
                depth_below[node] = depth + 1
            symbols, depths, forms = map(list, zip(*nodes, strict=True))
        return self.item._replace(symbols=tuple(symbols), depths=tuple(depths), forms=tuple(forms))
