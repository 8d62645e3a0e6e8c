"""The targets of a sweep, and the samples of them that a user supplies."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from subreg.api.data import Data, as_sample
from subreg.api.languages import minimise
from subreg.api.models import REGEX, AnyModel, FileName, ModelLike, as_model
from subreg.api.natural import accepted_distribution
from subreg.api.stress import CATALOGUE_PREFIXES, RULES_SUFFIX, stress_system
from subreg.automata.acceptor import Acceptor
from subreg.automata.automaton import Automaton
from subreg.automata.building import build_acceptor
from subreg.core.coded import Coded, require_sample_size
from subreg.core.errors import InputError, errors_in
from subreg.core.log import notes, progress
from subreg.core.reading import Reading
from subreg.core.symbols import counted, normalised, printable, spaced
from subreg.experiments.plan import Target, TreeTarget
from subreg.formats.table import MODEL_SUFFIXES, SAMPLE_SUFFIXES
from subreg.formats.text import read_lines
from subreg.languages.conversion import of_one_stretch

_TARGET_SUFFIXES = (*(s for s, kind in MODEL_SUFFIXES.items() if kind.reader), RULES_SUFFIX)


def _given_words(name: str, target: Acceptor, data: Data, reading: Reading) -> Coded:
    """A row with a count is so many words."""
    machine, words, rejected, size = Automaton([target]), [], 0, 0
    for verdict in machine.check(as_sample(data, reading), max_violations=0):
        item, times = verdict.item, verdict.item.whole_count("a sweep")
        if verdict.unknown:
            raise InputError(f"{item.where}: the target {name} has no {spaced(verdict.unknown)}.")
        require_sample_size(size := size + times * (len(item.symbols) + 1))
        words += [item.symbols] * times
        rejected += 0 if verdict.accepted else times
    if rejected:
        notes.warning("%s rejects %s of its sample.", name, counted(rejected, "word"))
    return Coded.spelled(target.alphabet, words)


def with_given_samples(
    targets: Mapping[str, Target], samples: Data | Mapping[str, Data], reading: Reading
) -> dict[str, Target]:
    if isinstance(samples, str | os.PathLike) and os.path.isdir(samples):
        files = [p for p in sorted(Path(samples).iterdir()) if p.suffix.lower() in SAMPLE_SUFFIXES]
        samples = {path.stem: [p for p in files if p.stem == path.stem] for path in files}
    elif not isinstance(samples, Mapping):
        samples = dict.fromkeys(
            targets, list(samples) if isinstance(samples, Iterator) else samples
        )
    for name in sorted(targets.keys() - samples.keys()):
        raise InputError(f"there is no sample for the target {name}. Name one after each target.")
    return {
        name: target._replace(words=_given_words(name, target.minimal, samples[name], reading))
        for name, target in targets.items()
    }


def minimal_targets(
    targets: FileName | Iterable[FileName] | Mapping[str, ModelLike],
    weighted_acceptor: bool,
    max_states: int,
    keeps_probabilities: bool,
    of_trees: Callable[[AnyModel], TreeTarget],
) -> dict[str, Target]:
    """With `keeps_probabilities`, a probabilistic automaton keeps its distribution."""
    machines: dict[str, Target] = {}
    for given_name, model in targets.items() if isinstance(targets, Mapping) else _named(targets):
        # As it will be read back from the table.
        name = normalised(printable(given_name)).strip() or "unnamed"
        if name in machines:
            raise InputError(f"two targets are named {name}, so their rows would mix. Rename one.")
        machine = of_one_stretch(as_model(model, weighted_acceptor))
        with errors_in(name):
            if machine.kind == "trees":
                machines[name] = Target(build_acceptor([], [], []), trees=of_trees(machine))
            else:
                source = accepted_distribution(machine) if keeps_probabilities else None
                machines[name] = Target(minimise(machine, max_states=max_states).parts[0], source)
        progress.info("%s loaded", counted(len(machines), "target"))
    if not machines:
        raise InputError("a sweep needs targets. Name some models, or a folder of them.")
    return dict(sorted(machines.items()))


def _named(targets: FileName | Iterable[FileName]) -> Iterator[tuple[str, ModelLike]]:
    systems: dict[str, list[tuple[str, ModelLike]]] = defaultdict(list)
    for target in [targets] if isinstance(targets, str | os.PathLike) else targets:
        if not isinstance(target, str | os.PathLike):
            raise InputError("give automata their names, as in sweep({'mine': automaton}).")
        if os.fspath(target).startswith(REGEX):
            yield os.fspath(target), target
        elif os.fspath(target).lower().startswith(CATALOGUE_PREFIXES):
            system, prefix = stress_system(target), os.fspath(target).partition(":")[0].lower()
            systems[system.name].append((f"{prefix}:{system.name}", system.automaton()))
        elif os.path.isdir(target):
            files = [p for p in sorted(Path(target).iterdir()) if not p.name.startswith(".")]
            found = [path for path in files if _is_target(path)]
            if not found:
                raise InputError(
                    f"{target}: this folder has no {', '.join(_TARGET_SUFFIXES)} file. "
                    "Name the folder that holds the models themselves."
                )
            if others := [path.name for path in files if path not in found]:
                more = " …" if len(others) > 5 else ""
                notes.warning("%s: passed over %s%s.", target, ", ".join(others[:5]), more)
            yield from ((path.stem, path) for path in found)
        else:
            yield Path(target).stem, target
    # A system keeps its prefix only where it is named with both.
    for name, versions in systems.items():
        yield from versions if len(versions) > 1 else [(name, versions[0][1])]


def _is_target(path: Path) -> bool:
    # A folder may also hold another program's settings.
    if path.suffix.lower() == RULES_SUFFIX:
        return path.is_file() and any("rules" in line for line in read_lines(str(path)))
    return path.suffix.lower() in _TARGET_SUFFIXES
