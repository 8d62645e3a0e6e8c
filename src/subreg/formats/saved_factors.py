"""A trie of factors inside a saved model, and the grammars that are little more than one."""

from typing import Any

import numpy as np

from subreg.core.limits import MAX_FACTORS, MAX_WIDTH
from subreg.core.reading import Reading
from subreg.core.symbols import as_alphabet
from subreg.formats.saved_fields import numbers, require, training_from_fields
from subreg.tiers.baselines import BASELINES, BaselineGrammar
from subreg.tiers.coding import CODES, EDGE, SEVERAL, Alphabet
from subreg.tiers.trie import ROOT, FactorTrie


def trie_fields(trie: FactorTrie) -> dict[str, Any]:
    return {"parent": trie.parents[1:], "symbol": trie.symbols[1:]}


def trie_from_fields(saved: dict[str, Any], symbol_count: int, k: int) -> FactorTrie:
    symbols = numbers(saved, "symbol", EDGE, symbol_count)
    parents = numbers(saved, "parent", ROOT, len(symbols), len(symbols))
    keys = np.concatenate([[-1], parents * CODES + symbols])
    in_order = (np.diff(keys) > 0).all() and (parents <= np.arange(len(parents))).all()
    require(in_order and len(parents) <= MAX_FACTORS, "factors")
    trie = FactorTrie(keys)
    require(trie.depths[-1] <= k and trie.links.min() >= 0, "factors")
    require(not trie.closed[parents].any(), "factors")
    return trie


def baseline_fields(grammar: BaselineGrammar) -> dict[str, Any]:
    return {
        "training": grammar.training._asdict(),
        "tier": sorted(grammar.given_tier or grammar.tier),
        "tier_given": grammar.given_tier is not None,
        "factors": trie_fields(grammar.attested) | {"shown_by": grammar.shown_by[1:]},
    }


def baseline_from_fields(
    saved: dict[str, Any], symbols: tuple[str, ...], reading: Reading
) -> BaselineGrammar:
    training = training_from_fields(saved["training"], len(symbols))
    k = training.settings["k"]
    require(saved["items"] == "words", "items")
    require(training.learner in BASELINES and 1 <= k <= MAX_WIDTH, "training")
    require(training.item_count > 0, "training")
    trie = trie_from_fields(saved["factors"], len(symbols), k)
    shown_by = numbers(saved["factors"], "shown_by", SEVERAL, training.item_count, len(trie) - 1)
    alphabet, tier = Alphabet(symbols), frozenset(as_alphabet(saved["tier"]))
    first = set(trie.children(ROOT))
    require((EDGE in first) == (training.learner != "sp"), "factors")
    require(alphabet.decode(first - {EDGE}) == tier.intersection(symbols), "tier")
    shown_by = np.concatenate([[SEVERAL], shown_by])
    given = bool(saved["tier_given"])
    return BaselineGrammar(alphabet, training, trie, shown_by, tier, given, reading)
