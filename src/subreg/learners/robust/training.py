"""From a sample to a `RobustGrammar`."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor
from subreg.constraints.features import FeatureTable
from subreg.constraints.scope import Scope
from subreg.core.batches import Batch, Inventory
from subreg.core.coded import CODE, Coded
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Item, fingerprint
from subreg.core.keywords import one_or_several
from subreg.core.limits import (
    DEFAULT_MAX_EXCEPTIONS,
    MAX_ROBUST_ITEM_SIZE,
    MAX_ROBUST_SAMPLE_SIZE,
    MAX_ROBUST_SYMBOLS,
    TREEBANK_MAX_EXCEPTIONS,
)
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.model import Training
from subreg.core.reading import ALL_LABEL
from subreg.core.samples import Sample
from subreg.grammars.evidence import ItemCounts, Support, TrainingEvidence, counts_text
from subreg.grammars.listed import ListedGrammar
from subreg.grammars.robust import RobustGrammar
from subreg.grammars.typology import in_typological_order
from subreg.index.coding import Alphabet
from subreg.learners.bundles.label_classes import is_treebank, require_no_table
from subreg.learners.bundles.robust import BundleSearch
from subreg.learners.bundles.surprise import Surprises
from subreg.learners.robust.bans import AdoptedBans, CandidateBan
from subreg.learners.robust.events import Events, Shape, events_of
from subreg.learners.robust.search import RobustSearch
from subreg.learners.search.samples import ItemKey, evenly_spaced, item_key
from subreg.learners.search.significance import Finding
from subreg.learners.search.vocabulary import (
    PAIRED_SYMBOLS,
    CodedTier,
    Vocabulary,
    position_of,
    seed_tiers,
    symbol_length,
)
from subreg.matching.forests import Forest
from subreg.matching.on_forests import case_count, violations_in
from subreg.matching.stepwise import Term

# A larger sample is searched in so many of its items. Each ban is then chosen and counted in all.
SEARCHED_ITEMS = 5_000


def learn_robust(sample: Sample, options: Any) -> RobustGrammar:
    items, inventory, count = _evidence(sample)
    alphabet, kind, reading = sorted(inventory.codes), items[0].kind, sample.reading
    in_full = kind == "trees" and (reading.label or "").lower() == ALL_LABEL
    default = TREEBANK_MAX_EXCEPTIONS if in_full else DEFAULT_MAX_EXCEPTIONS
    share = default if options.max_exceptions is None else float(options.max_exceptions)
    allowed = math.ceil(round(share * len(items), 6))
    settings = {"k": options.k, **({"repeats": "count"} if reading.repeats == "count" else {})}
    training = Training("robust", settings, count, inventory.frequencies(alphabet))
    typed = options.constraints
    if options.daughters and kind == "words":
        raise InputError(Sentence("%s is for trees. Leave it out.", Option("daughters")))
    table = options.features.table(alphabet) if options.features else FeatureTable({})
    mark = reading.bundle_mark if kind == "trees" else None
    scope = Scope(alphabet, kind, table, mark)
    in_features = kind == "trees" and bool(mark or options.daughters or options.k > 2)
    written = typed.read(scope, in_features) if typed else []
    # It refuses a constraint that does not suit the items.
    domain = ListedGrammar(alphabet, written, kind).domain
    given = list(dict.fromkeys(each for constraint in written for each in constraint.instances))
    if in_features or domain == "bundles":
        require_no_table(options.features)
        forest = Forest.of(Batch(items, "trees"), mark)
        tiers = [scope.tier(text, in_features=True) for text in one_or_several(options.tier or ())]
        search = _in_features(forest, options.k, allowed, tiers, [c.over_bundles() for c in given])
        ranked = _with_rates(search, forest, items)
        return RobustGrammar(alphabet, *ranked, kind, table, training, reading)
    tiers = scope.given_tiers(options.tier) if options.tier else []
    found = _bans(items, alphabet, table, options.k, allowed, tiers, given) if alphabet else {}
    return RobustGrammar(alphabet, *_ranked(found, items), kind, table, training)


def _in_features(
    forest: Forest, k: int, allowed: int, tiers: list[Any], given: list[Constraint]
) -> BundleSearch:
    search = BundleSearch(forest, allowed)
    for constraint in given:
        finding = search.typed(constraint, tiers)
        if _is_borne_out(constraint, finding, search.exceptions_with(finding) <= allowed):
            search.findings.append(finding)
    if tiers or not given:
        search.run(k, tiers)
    return search


def _with_rates(
    search: BundleSearch, forest: Forest, items: list[Item]
) -> tuple[list[Constraint], TrainingEvidence]:
    """The bans and the tendencies, in the order of their listing."""
    bans = {finding.constraint: finding for finding in search.findings}
    found = {finding.constraint: finding for finding in search.tendencies} | bans
    ranked, evidence = _ranked(found, items, Surprises(forest, items).of)
    support = {}
    for constraint, figures in zip(ranked, evidence.supports, strict=True):
        cases = case_count(forest, constraint)
        violations = len(violations_in(forest, constraint)) if cases else 0
        support[constraint] = replace(
            figures, cases=cases, violations=violations, is_ban=constraint in bans
        )
    if is_treebank(forest.labels):
        ranked = in_typological_order(support)
    counts = ItemCounts(len(items), search.exceptions_with())
    return ranked, evidence._replace(supports=tuple(support[c] for c in ranked), counts=counts)


def _ranked(
    found: Mapping[Any, Any], items: list[Item], surprises: Callable[[Any], Any] | None = None
) -> tuple[list[Any], TrainingEvidence]:
    """The constraints, strongest first. Exceptions are by their surprise, or else by their line."""
    ranked = sorted(found, key=lambda constraint: round(found[constraint].log_p, 3))
    supports, rejected = [], set()
    for constraint in ranked:
        finding, odd = found[constraint], surprises(constraint) if surprises else {}
        rejected.update(numbers := finding.exceptions.tolist())
        numbers.sort(key=lambda n: (-odd.get(n, 0), items[n].source, items[n].line))
        exceptions = tuple(items[number].without_folders() for number in numbers)
        figures = round(finding.expected, 3), round(finding.log_p / math.log(10), 3)
        supports.append(Support(exceptions, *figures, 0, tuple(odd[n] for n in numbers if odd)))
    counts = ItemCounts(len(items), len(rejected))
    return ranked, TrainingEvidence(tuple(supports), counts, frozenset(map(fingerprint, items)))


def _bans(
    items: list[Item],
    alphabet: list[str],
    table: FeatureTable,
    k: int,
    allowed: int,
    tiers: list[frozenset[str]],
    given: list[Constraint],
) -> dict[Constraint, Finding[Any]]:
    if len(alphabet) > MAX_ROBUST_SYMBOLS:
        raise LimitExceeded(
            f"there are {len(alphabet):,} different symbols, over robust's limit of "
            f"{MAX_ROBUST_SYMBOLS:,}: it weighs every pair of them. Merge the rare ones, or "
            "use another learner, such as mtsl or sl."
        )
    data, symbols = _coded(items, alphabet)
    events = thinned = events_of(data, len(symbols) + 1)
    if len(data) > SEARCHED_ITEMS:
        kept = evenly_spaced(len(data), SEARCHED_ITEMS)
        thinned = events_of(data.take(kept), len(symbols) + 1)
    typed = _typed(events, given, symbols, allowed)
    if given and not tiers:
        return typed
    counts = np.bincount(data.codes)
    common = np.append(True, counts[1:] > symbol_length(len(counts)))
    vocabulary = Vocabulary(symbols, table, common)
    seeds = list(map(vocabulary.given_tier, tiers)) or _seeds(vocabulary, events)
    widths = [[Shape(), Shape(2, True)]] if data.trees else [[Shape(n)] for n in range(2, k + 1)]
    search = RobustSearch(vocabulary, not tiers, len(items), allowed)
    start = partial(AdoptedBans, events, thinned, typed.values())
    found = search.run(start, [tier for tier in seeds if not tier.members.all()], widths)
    findings = found.without_implied(len(typed))
    return {_constraint(finding.constraint, symbols): finding for finding in findings} | typed


def _seeds(vocabulary: Vocabulary, events: Events) -> list[CodedTier]:
    """A ban with blockers shows on no small tier, so there are also tiers that lack one symbol."""
    skipped = vocabulary.singles[:PAIRED_SYMBOLS]
    nearly_whole = (vocabulary.changed(vocabulary.whole, symbol) for symbol in skipped)
    return [*seed_tiers(vocabulary, events.steps), *filter(None, nearly_whole)]


def _typed(
    events: Events, given: list[Constraint], symbols: tuple[str, ...], allowed: int
) -> dict[Constraint, Finding[Any]]:
    """Those of the user's constraints that the data bear out, each weighed under those before."""
    bans, kept, codes = AdoptedBans(events, events), {}, Alphabet(symbols).codes
    for constraint in given:
        term = Term.of(constraint, codes)
        finding = bans.weighed(CandidateBan(term, constraint.factor.relation == "sibling"))
        if _is_borne_out(constraint, finding, bans.exceptions_with(finding) <= allowed):
            bans.add(finding)
            kept[constraint] = finding
    return kept


def _is_borne_out(constraint: Constraint, finding: Finding[Any], fits: bool) -> bool:
    if finding.is_significant and fits:
        return True
    reason = Sentence("Chance could have left so few.")
    if finding.is_significant:
        reason = Sentence(
            "That is too many for %s; `weighted` takes tendencies.", Option("max_exceptions")
        )
    counts = counts_text(len(finding.exceptions), finding.expected)
    notes.warning("%s is left out: %s. %s", constraint, counts, reason)
    return False


def _evidence(sample: Sample) -> tuple[list[Item], Inventory, int]:
    """The items that count, short ones first; the symbols; and the number of items with repeats."""
    found: dict[ItemKey, Item] = {}
    copies: Counter[ItemKey] = Counter()
    inventory, count, size = Inventory(), 0, 0
    repeats, mark = sample.reading.repeats == "count", sample.reading.bundle_mark
    for batch in sample.batches():
        count += inventory.add_batch(batch).total
        for item in batch.items:
            key = item_key(item, mark)
            if repeats or key not in found:
                times = item.whole_count("robust") if repeats else 1
                size += times * (len(item.symbols) or 1)
                _require_within_limits(item, size)
                if key not in found:
                    found[key] = item._replace(symbols=tuple(item.symbols), weight=1)
                copies[key] += times
    if not found:
        raise InputError("there are no items to learn from.")
    if sample.reading.count_column and not sample.reading.repeats:
        notes.warning(
            "robust counts each different item once. For the counts, add %s.",
            Option("repeats", "count"),
        )
    return [found[key] for key in sorted(found) for _ in range(copies[key])], inventory, count


def _require_within_limits(item: Item, size: int) -> None:
    if len(item.symbols) > MAX_ROBUST_ITEM_SIZE:
        raise LimitExceeded(
            f"{item.where}: this item is over robust's limit of {MAX_ROBUST_ITEM_SIZE:,} symbols "
            "or nodes. Split it, or leave it out."
        )
    if size > MAX_ROBUST_SAMPLE_SIZE:
        raise LimitExceeded(
            f"{item.where}: the sample is over robust's limit of {MAX_ROBUST_SAMPLE_SIZE:,} "
            "symbols or nodes. Learn from a random part of it, or with smaller counts."
        )


def _coded(items: list[Item], alphabet: list[str]) -> tuple[Coded, tuple[str, ...]]:
    """Codes count from 1, from the commonest symbol down. Also the symbols in that order."""
    coded = Batch(items, items[0].kind).coded({s: code for code, s in enumerate(alphabet)})
    ranked = np.argsort(-np.bincount(coded.codes), kind="stable")
    ranks: Any = (1 + ranked.argsort()).astype(CODE)
    return replace(coded, codes=ranks[coded.codes]), tuple(alphabet[code] for code in ranked)


def _constraint(ban: CandidateBan, symbols: tuple[str, ...]) -> Constraint:
    positions = [position_of(np.flatnonzero(mask), symbols) for mask in ban.term.instances[0]]
    factor = Factor.of(positions, "sibling" if ban.sibling else "dominance")
    return Constraint(factor, frozenset(compress(symbols, ban.term.tier[1:])))
