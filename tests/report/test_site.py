"""The manual's site works when it is opened as files."""

import re
import subprocess
import sys

import pytest

from helpers import ROOT


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("mkdocs", reason="needs the extra docs")
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-qd", folder], cwd=ROOT, check=True)
    return folder


def test_each_link_leads_to_a_file(site):
    # Only a server shows the page for a missing address.
    for page in set(site.rglob("*.html")) - {site / "404.html"}:
        for link in re.findall(r'href="(?!\w+:)([^"#]+)', page.read_text(encoding="utf-8")):
            assert (page.parent / link).is_file(), f"{page.name} links to {link}"


@pytest.mark.parametrize("typed", ["--features", "stress:latin", "What is a tier?", "⋊", "*a ◁ b"])
def test_the_search_takes_any_text(site, tab, typed):
    tab.goto((site / "how-to/learners.html").as_uri())
    tab.fill("[name=q]", typed)
    tab.keyboard.press("Enter")
    tab.locator("article a").first.click()
    tab.wait_for_url("**/*.html#*")
    if typed.endswith("?"):
        assert tab.url.endswith("concepts.html#tiers")
    else:
        assert typed in tab.inner_text("[role=main]")
