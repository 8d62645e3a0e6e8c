"""`subreg gaps`."""

from typing import Any

import subreg
from subreg.cli import console, options
from subreg.core.symbols import json_line


@options.reads_data("input_format", "encoding", "column", "sheet", "separator", "split_labels")
def gaps(
    reading: dict[str, Any],
    data: list[str] = options.argument(..., "Treebanks; - is standard input.", "DATA..."),
    json: bool = options.JSON,
) -> None:
    """Print the path from each filler to its gap, as a word for any learner.

    The data is a treebank with co-indexed traces, or Minimalist trees. A path has the clause of the
    filler, each phrase on the way down, and the gap. With --json, each also has its sentence.

    Example: subreg gaps treebank.psd > paths.txt
    """
    from subreg.api.movement import each_gap_path
    from subreg.core.reading import Reading
    from subreg.core.text.brackets import escaped
    from subreg.core.text.item_text import origin_json

    paths = each_gap_path(subreg.read(*data, **reading), Reading())
    if not json:
        console.write_lines(" ".join(map(escaped, path.labels)) for path in paths)
        return
    console.write_lines(
        json_line({"path": labels, "filler": filler, "sentence": sentence, **origin_json(item)})
        for labels, filler, sentence, item in paths
    )
