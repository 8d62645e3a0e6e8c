"""What stands for a training item in a model that was opened without its examples."""

from collections.abc import Sequence
from typing import NoReturn

from subreg.core.errors import InputError
from subreg.core.items import Item

NOT_AT_HAND = "(not shown: the model lacks its examples file)"
WHERE_EXAMPLES_ARE = (
    "Training items are kept in a file beside the model, with .examples added to its name. "
    "Put that file there, or learn the model again from all its data."
)


def lack_of_examples() -> InputError:
    return InputError(f"this needs training items that the model lacks. {WHERE_EXAMPLES_ARE}")


class _Unreadable(Sequence[str]):
    """Code that took it for an empty word would give a wrong answer in silence."""

    def __len__(self) -> NoReturn:
        raise lack_of_examples()

    def __getitem__(self, place: object) -> NoReturn:
        raise lack_of_examples()


class Withheld(Item):
    """It keeps its place among an index's witnesses, also through updates and merges."""

    def without_folders(self) -> Item:
        return self

    def __repr__(self) -> str:
        return "<a training item that the model lacks>"


WITHHELD = Withheld(_Unreadable())
