"""The manual's links lead somewhere, and so does each path of it that the source cites."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [*ROOT.glob("*.md"), *MANUAL, *ROOT.glob("results/**/*.md")]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def resolves(target, anchor):
    if not (anchor and target.exists()):
        return target.exists()
    titles = re.findall(r"^#+ (.*)", prose(target), re.M)
    return anchor in {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_links_resolve(page):
    assert [link for link in links(page) if not resolves(*link)] == []


def test_the_readme_leads_to_every_page():
    linked = {target for target, _ in links(ROOT / "README.md")}
    assert {page.resolve() for page in MANUAL} - linked == set()


@pytest.mark.parametrize(
    "folder", ["benchmarks", "examples", "harness", "jit-patches", "js", "tests", "tools"]
)
def test_the_pages_that_the_source_cites_exist(folder):
    citation = re.compile(r"(?<![\w/])(docs/[\w/-]+\.\w+)#?([\w-]*)")
    broken = [
        (file, *cited)
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and not {"__pycache__", "node_modules"} & set(file.parts)
        for cited in citation.findall(file.read_text(errors="replace"))
        if not resolves(ROOT / cited[0], cited[1])
    ]
    assert broken == []
