"""Rules to machines, exact for words of any length.

The compiler starts from all unstressed words, and takes their image under each rule in turn. A
rule is a few one-way scans: two mark the syllables whose contexts hold, and one picks among them.
No rule changes a weight, so the acceptor of the stressed words is also the transducer.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from subreg.automata.walks import labels_to, shortest_ways
from subreg.core.errors import InputError, errors_in
from subreg.core.log import notes
from subreg.core.symbols import shortened
from subreg.stress.machines import Builder, Machine, Moves, union
from subreg.stress.rules import (
    EDGE_COSTS,
    LEFT,
    RIGHT,
    SIDES,
    Choice,
    Context,
    Description,
    Foot,
    Footing,
    Placement,
    Rule,
    Site,
    room,
)
from subreg.stress.shapes import (
    ANY,
    EDGE,
    STRESSED,
    Progress,
    Shape,
    advanced,
    kind_of,
    matched,
    mirrored,
    shape_of,
)
from subreg.stress.syllables import (
    MAIN,
    SECONDARY,
    UNSTRESSED,
    StressedWord,
    Syllable,
    without_secondary,
)

_NO_CLASH = tuple(Context(side, shape_of(STRESSED), wanted=False) for side in SIDES)
# The syllables that each action may change.
_OPEN_TO = {
    MAIN: ANY,
    SECONDARY: kind_of(stresses=[UNSTRESSED, SECONDARY]),
    UNSTRESSED: kind_of(stresses=[SECONDARY]),
}
_EXTRAMETRICAL = {"initial syllable": room(LEFT, 1), "final syllable": room(RIGHT, 1)}
_ANYWHERE = Placement(MAIN, (Choice("any syllable", "any", (Site(ANY),)),))

# Which of the open foot's remaining syllables is its head; whether a stress here would clash with
# the one just placed; and whether another foot may begin.
_Parse = tuple[tuple[bool, ...], bool, bool]


class Compiled(NamedTuple):
    """Three minimal acceptors, each within the one before it."""

    # All that the rules give, with at least two weights.
    predicted: Machine
    # Without the shapes that are listed as unattested.
    attested: Machine
    # With only the weights that the description names.
    named: Machine


def compile_rules(
    description: Description, main_only: bool = False, lexical: bool = False
) -> Compiled:
    """With `lexical`, a word comes to the rules with its main stress, which may be anywhere."""
    compiler = _Compiler(description)
    with errors_in(description.source):
        predicted = compiler.predicted(lexical)
        attested = compiler.minimal(compiler.without(predicted, description.unattested))
        count = len(description.weights.names)
        named = compiler.rewritten(attested, lambda s: [s] if s.weight < count else [])
        if not named.finals:
            raise InputError("no word is left. Loosen `minimum`, `forbidden` or `unattested`.")
        machines = [predicted, attested, named]
        if main_only:
            machines = [compiler.rewritten(words, _without_secondary) for words in machines]
        return Compiled(*machines)


def _without_secondary(syllable: Syllable) -> list[Syllable]:
    return [Syllable(syllable.weight, without_secondary(syllable.stress))]


class _Compiler(Builder):
    def __init__(self, description: Description) -> None:
        super().__init__()
        self._description = description
        self._unused: list[str] = []

    def predicted(self, lexical: bool) -> Machine:
        description, weights = self._description, self._description.weights
        row = [(Syllable(weight, UNSTRESSED), 1) for weight in range(weights.count)]
        words = Machine(frozenset([0]), [row, row], frozenset([1]))
        if lexical:
            words = union(self._placed(_ANYWHERE, words, avoid_clash=False))
        for number, rule in enumerate(description.rules, 1):
            before, words = words, self._applied(rule, words)
            if lexical:
                continue
            if words == before:
                raise InputError(
                    f"rule {number} changes no word. Check that its conditions can hold together, "
                    "that it follows the rules whose stresses it needs, and that no earlier rule "
                    "has done its work."
                )
            while self._unused:
                notes.warning(
                    "%s: rule %d: `%s` is never chosen. Earlier choices cover it, or no word has "
                    "such a syllable.", description.source, number, shortened(self._unused.pop(0)),
                )  # fmt: skip
        minimum, in_moras = description.minimum
        size = weights.moras_of if in_moras else lambda _: 1
        words = self.scan(
            words, 0, _summing(lambda s: size(s.weight), minimum), lambda n: n == minimum
        )
        words = self.minimal(self.without(words, description.forbidden))
        if not description.stressless_words:
            self._require_main_stress(words)
        return words

    def without(self, words: Machine, shapes: Sequence[Shape]) -> Machine:
        """The words that hold none of the shapes."""

        def clean(state: tuple[Progress, ...]) -> bool:
            return not any(map(matched, shapes, state))

        return self.scan(
            words,
            _at_edge(shapes),
            lambda state, s: [(s, _all_advanced(shapes, state, s[:2]))] if clean(state) else [],
            lambda state: clean(state) and clean(_all_advanced(shapes, state, EDGE)),
        )

    def rewritten(self, words: Machine, outputs: Callable[[Syllable], list[Syllable]]) -> Machine:
        """Each syllable replaced by any of its outputs, whatever its context."""
        return self.minimal(self.scan(words, 0, lambda _, s: [(new, 0) for new in outputs(s)]))

    def _require_main_stress(self, words: Machine) -> None:
        stressless = self.minimal(self._by_main_stress(words)[1])
        if stressless.finals:
            # The states are in breadth-first order, so the first final one ends a shortest word.
            ways = shortest_ways([0], stressless.arcs.__getitem__)
            word, names = labels_to(min(stressless.finals), ways), self._description.weights.names
            weights = tuple(names[min(s.weight, len(names) - 1)] for s in word)
            raise InputError(
                f"the word `{StressedWord(weights, tuple(s.stress for s in word))}` "
                'gets no main stress. Give `main` a last choice such as "initial", set a '
                "`minimum`, or allow it with stressless_words = true."
            )

    def _by_length(
        self, words: Machine, shortest: int, longest: int | None
    ) -> tuple[Machine, Machine]:
        counting = _summing(lambda _: 1, shortest if longest is None else longest + 1)
        return self.split(words, 0, counting, lambda n: shortest <= n <= (longest or shortest))

    def _by_main_stress(self, words: Machine) -> tuple[Machine, Machine]:
        return self.split(words, 0, _summing(lambda s: s.stress == MAIN, 1), bool)

    def _applied(self, rule: Rule, words: Machine) -> Machine:
        subject, others = self._by_length(words, rule.shortest, rule.longest)
        if isinstance(rule.action, Placement):
            results = list(self._placed(rule.action, subject, rule.avoid_clash))
        else:
            # Extrametricality never takes a whole word.
            single, longer = self._by_length(subject, 1, 1)
            results = [
                self._footed(rule.action._replace(extrametrical=None), single, rule.avoid_clash),
                self._footed(rule.action, longer, rule.avoid_clash),
            ]
        return self.minimal(union([*results, words if rule.optional else others]))

    def _placed(self, placement: Placement, words: Machine, avoid_clash: bool) -> Iterator[Machine]:
        """The words of each choice in turn, and then those that offer none."""
        stress, used = placement.stress, set()
        if stress == MAIN:
            settled, words = self._by_main_stress(words)
            yield settled
        no_clash = _NO_CLASH if avoid_clash else ()
        for text, pick, sites in placement.choices:
            open_sites = [Site(k & _OPEN_TO[stress], c + no_clash) for k, c in sites]
            marked = self._marked(words, open_sites)
            offering, words = self.split(marked, 0, _summing(lambda s: s.marks, 1), bool)
            picked = self.minimal(self._picked(offering, pick, stress, avoid_clash))
            if picked.finals:
                used.add(text)
            yield picked
        yield words
        self._unused += dict.fromkeys(c.text for c in placement.choices if c.text not in used)

    def _picked(self, words: Machine, pick: str, stress: int, avoid_clash: bool) -> Machine:
        def step(done: bool, syllable: Syllable) -> Iterator[tuple[Syllable, bool]]:
            """For `every`, `done` is about the last syllable only."""
            free = syllable.marks and not done
            if free:
                yield Syllable(syllable.weight, stress), avoid_clash or pick != "every"
            if not free or pick == "any":
                yield Syllable(*syllable[:2]), done and pick != "every"

        return self.scan(
            words, False, step, lambda done: done or pick != "any", backwards=pick == "rightmost"
        )

    def _footed(self, footing: Footing, words: Machine, avoid_clash: bool) -> Machine:
        feet, backwards = footing.feet, footing.start == RIGHT
        # A foot is marked on its first syllable in the direction of the parse.
        sites = [site for foot in feet for site in _foot_sites(foot, footing)]
        may_be_head = 1 << len(sites)
        sites.append(Site(ANY, _NO_CLASH if avoid_clash else ()))
        if footing.exhaustive or footing.edges:
            sites.append(_foot_sites(Foot((ANY,), 0, 0), footing)[0])
            marked = self._looked_ahead(self._marked(words, sites), footing, may_be_head << 1)
        else:
            marked = self._marked(words, sites)

        def parses(marks: int) -> list[tuple[bool, ...]]:
            fitting = [(n, foot) for n, foot in enumerate(feet) if marks >> 2 * n & 1]
            return [
                tuple(
                    place == foot.head and not marks >> 2 * n & 2
                    for place in range(len(foot.kinds))[:: -1 if backwards else 1]
                )
                for n, foot in fitting
                if foot.rank == fitting[0][1].rank
            ]

        def step(state: _Parse, syllable: Syllable) -> Iterator[tuple[Syllable, _Parse]]:
            (rest, clashing, building), (weight, stress, marks) = state, syllable
            begun = parses(marks) if building and not rest else []
            building = building and (footing.iterative or not begun)
            for heads in begun or [rest or (False,)]:
                placed = heads[0] and bool(marks & may_be_head) and not clashing
                written = Syllable(weight, max(stress, SECONDARY) if placed else stress)
                yield written, (heads[1:], placed and avoid_clash, building)

        start: _Parse = ((), False, True)
        return self.scan(marked, start, step, backwards=backwards)

    def _looked_ahead(self, words: Machine, footing: Footing, in_domain: int) -> Machine:
        """The words, without the marks of feet after which the rest cannot be footed as well.

        It scans against the parse. A state has the least cost of the unfooted syllables from each
        of the next places on, less that from the very next.
        """
        sizes, edge_costs = [len(foot.kinds) for foot in footing.feet], {}
        for number, (side, cost) in enumerate(zip(footing.edges, EDGE_COSTS, strict=False), 1):
            words = self._first_marked(words, side, in_domain, in_domain << number)
            edge_costs[in_domain << number] = cost

        def step(ahead: tuple[int, ...], syllable: Syllable) -> Moves[tuple[int, ...]]:
            marks = syllable.marks
            unfooted = footing.exhaustive + sum(c for bit, c in edge_costs.items() if marks & bit)
            costs = {n: ahead[size - 1] for n, size in enumerate(sizes) if marks >> 2 * n & 1}
            least = min([ahead[0] + unfooted, *costs.values()])
            marks -= sum(1 << 2 * n for n, cost in costs.items() if cost > least)
            return [(syllable._replace(marks=marks), (0, *(cost - least for cost in ahead[:-1])))]

        start = (0,) * max(sizes)
        return self.minimal(self.scan(words, start, step, backwards=footing.start == LEFT))

    def _first_marked(self, words: Machine, side: str, among: int, mark: int) -> Machine:
        """The words, with a further mark on the first syllable from one side that has another."""

        def step(passed: bool, syllable: Syllable) -> Moves[bool]:
            if passed or not syllable.marks & among:
                return [(syllable, passed)]
            return [(syllable._replace(marks=syllable.marks | mark), True)]

        return self.scan(words, False, step, backwards=side == RIGHT)

    def _marked(self, words: Machine, sites: Sequence[Site]) -> Machine:
        """The words, with bit n set on each syllable that stands in site n."""

        def by_kind(syllable: Syllable) -> list[Syllable]:
            marks = sum(1 << n for n, site in enumerate(sites) if syllable[:2] in site.kind)
            return [syllable._replace(marks=marks)]

        words = self.rewritten(words, by_kind)
        for side in SIDES:
            contexts = [(n, c) for n, s in enumerate(sites) for c in s.contexts if c.side == side]
            if contexts:
                words = self.minimal(self._unmarked_outside(words, contexts, side))
        return words

    def _unmarked_outside(
        self, words: Machine, contexts: list[tuple[int, Context]], side: str
    ) -> Machine:
        shapes = [c.shape if side == LEFT else mirrored(c.shape) for _, c in contexts]

        def step(state: tuple[Progress, ...], syllable: Syllable) -> Moves[tuple[Progress, ...]]:
            marks = syllable.marks
            for (number, context), shape, progress in zip(contexts, shapes, state, strict=True):
                if matched(shape, progress) != context.wanted:
                    marks &= ~(1 << number)
            return [(syllable._replace(marks=marks), _all_advanced(shapes, state, syllable[:2]))]

        return self.scan(words, _at_edge(shapes), step, backwards=side == RIGHT)


def _summing(size: Callable[[Syllable], int], cap: int) -> Callable[[int, Syllable], Moves[int]]:
    """A step that keeps each syllable, and adds up their sizes as far as `cap`."""
    return lambda total, syllable: [(syllable, min(total + size(syllable), cap))]


def _foot_sites(foot: Foot, footing: Footing) -> tuple[Site, Site]:
    """Where the foot fits, and where it would be an extrametrical foot."""
    ahead, others = RIGHT if footing.start == LEFT else LEFT, len(foot.kinds) - 1

    def around(contexts: Sequence[Context]) -> tuple[Context, ...]:
        return tuple(c.beyond(others) if c.side == ahead else c for c in contexts)

    first, rest = (
        (foot.kinds[0], foot.kinds[1:]) if ahead == RIGHT else (foot.kinds[-1], foot.kinds[:-1])
    )
    bounds = footing.window.contexts(len(foot.kinds)) if footing.window else ()
    if footing.extrametrical in _EXTRAMETRICAL:
        bounds += (_EXTRAMETRICAL[footing.extrametrical],)
    remainder = (Context(ahead, shape_of(*rest)),) if rest else ()
    fits = Site(first, around(bounds) + remainder)
    if footing.extrametrical != "final foot":
        return fits, Site(frozenset())
    return fits, Site(ANY, around([room(LEFT, 1), room(RIGHT, 1, wanted=False)]))


def _at_edge(shapes: Sequence[Shape]) -> tuple[Progress, ...]:
    return tuple(advanced(shape, frozenset(), EDGE) for shape in shapes)


def _all_advanced(
    shapes: Sequence[Shape], state: tuple[Progress, ...], seen: tuple[int, int]
) -> tuple[Progress, ...]:
    return tuple(advanced(s, progress, seen) for s, progress in zip(shapes, state, strict=True))
