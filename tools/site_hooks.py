"""What MkDocs must do for pages that are written for GitHub, and may be opened as files."""

import re
from pathlib import Path

_CODE = re.compile(r"`[^`\n]*`")


def on_page_markdown(markdown, **_):
    """GitHub needs a backslash before a bar in a table's code, and MkDocs would show it."""
    return re.sub(
        r"(?m)^\|.*",
        lambda row: _CODE.sub(lambda code: code[0].replace(r"\|", "|"), row[0]),
        markdown,
    )


def on_post_build(config, **_):
    """A page that is opened as a file may load a script, but no JSON."""
    index = Path(config.site_dir, "search", "search_index.json")
    script = f"const searchIndex = {index.read_text(encoding='utf-8')};\n"
    index.with_suffix(".js").write_text(script, encoding="utf-8")
