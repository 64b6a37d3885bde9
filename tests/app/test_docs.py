"""The manual agrees with the code.

Every ```python block runs, after those above it on its page, and every ```toml block is a whole scene that plays.
A block that needs the reader's own files opens with ```python needs-files or ```toml needs-files, which renders the
same. Only its syntax is checked.
"""

import re
import textwrap
import tomllib
from pathlib import Path

import pytest
from test_layering import ORDER

import fogbank as fb

ROOT = Path(__file__).parents[2]
PAGES = (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
BLOCK = re.compile(r"^ *```(python|toml)( needs-files)?\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    """Whether each needs files, and its text, which is padded so that errors give the page's line numbers."""
    text = page.read_text("utf-8")
    found = (block for block in BLOCK.finditer(text) if block[1] == language)
    return [(bool(each[2]), "\n" * text.count("\n", 0, each.start(3)) + textwrap.dedent(each[3])) for each in found]


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


@pages_with("python")
def test_python_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for needs_files, text in blocks(page, "python"):
        code = compile(text, str(page), "exec")
        if not needs_files:
            exec(code, names)


@pages_with("toml")
def test_scene_snippets_play(page, tmp_path):
    for needs_files, text in blocks(page, "toml"):
        if needs_files:
            tomllib.loads(text)
            continue
        scene = fb.Scene.parse(text, tmp_path, name=page.name)
        scene.seek(scene.output.still)
        assert fb.Renderer(scene.world, (64, 36), "low").render(scene.camera).image().std() > 1
        scene.seek(scene.output.duration)


def test_the_reference_is_current(python, tmp_path):
    python("-m", "fogbank.app.reference", "reference.md")
    made = (tmp_path / "reference.md").read_text("utf-8")
    assert all(f"| `{name}` |" in made for name in fb.Smoke.model_fields)
    kept = (ROOT / "docs/reference.md").read_text("utf-8")
    assert kept == made, "run: python -m fogbank.app.reference docs/reference.md"


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text("utf-8"))):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert not broken


def test_troubleshooting_names_real_settings():
    named = re.findall(r"`([A-Z]\w+)\.(\w+)`", (ROOT / "docs/troubleshooting.md").read_text("utf-8"))
    known = {owner: {*dir(getattr(fb, owner)), *getattr(getattr(fb, owner), "model_fields", ())} for owner, _ in named}
    assert len(named) > 40 and not [(owner, name) for owner, name in named if name not in known[owner]]


def test_the_architecture_page_lists_the_packages_in_order():
    assert re.findall(r"^\| `([a-z]+)` \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.MULTILINE) == ORDER
