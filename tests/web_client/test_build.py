"""The page's build: that what is kept is current, and what it makes of an edited source."""

import re
import shutil
import subprocess

import pytest

from tests.support.catalogues import ROOT, texts_in
from tests.support.old_browser import too_new_in
from tests.support.programs import missing, need

BUILT = ROOT / "web_client/built"
TEMPLATE = "`a\n\t// b\n\t/* c */\n\t${location.host}`"


def run(tool, *arguments, cwd=ROOT, stdin=""):
    if not (ROOT / "node_modules/esbuild").exists():
        missing("esbuild", "install Node.js and run `npm ci`")
    command = [need("node"), ROOT / "tools" / tool, *arguments]
    return subprocess.run(
        command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", timeout=120
    )


def append(file, text):
    with file.open("a", encoding="utf-8") as source:
        source.write(text)


def test_the_built_files_are_current_wherever_they_are_built(tmp_path):
    shutil.copytree(ROOT / "web_client", tmp_path / "web_client")
    append(tmp_path / "web_client/locales/en.js", "// A translator builds nothing.\n")
    done = run("build_page.mjs", "--check", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """A copy of the page that was edited and built, and what the check said in between."""
    folder = tmp_path_factory.mktemp("edited")
    page = shutil.copytree(ROOT / "web_client", folder / "web_client")
    append(page / "lib/dom.js", f"window.kept = {TEMPLATE};\n")
    append(page / "dialogs/keys.js", "export class New { static { window.late = 1; } }\n")
    append(page / "style/club.css", "@media (width < 123px) { p { & b { --tall: 7dvh; } } }\n")
    append(page / "retry.js", "window.inline = 1;\n")
    append(page / "built/left-over.js", "")
    check = run("build_page.mjs", "--check", cwd=folder)
    assert run("build_page.mjs", cwd=folder).returncode == 0
    return {file.name: file for file in (page / "built").iterdir()}, check


def test_the_check_names_what_is_stale_and_the_build_mends_it(edited):
    built, check = edited
    assert check.returncode == 1
    named = {"index.html", "main.js", "main.js.br", "later.js", "index.css", "left-over.js"}
    assert named < set(re.findall(r"[\w.-]+", check.stderr))
    assert "make page" in check.stderr
    assert "left-over.js" not in built
    assert "window.inline=1" in built["index.html"].read_text("utf-8")


def test_a_template_literal_keeps_its_tabs_and_what_looks_like_comments(edited):
    assert TEMPLATE in edited[0]["main.js"].read_text("utf-8")


def test_what_the_oldest_promised_browsers_lack_is_lowered(edited):
    css, code = (edited[0][name].read_text("utf-8") for name in ("index.css", "later.js"))
    assert "@media not all and (min-width:123px){p b{--tall: calc(7*var(--dvh))}}" in css
    assert "window.late=1" in code
    assert "static{" not in code


@pytest.mark.parametrize("sheet", sorted(path.name for path in BUILT.glob("*.css")))
def test_every_media_query_is_one_that_safari_15_reads(sheet):
    feature = r"\([a-z-]+(:[\w ./]+)?\)"
    old = rf"(not all and )?{feature}(and {feature})*"
    queries = re.findall(r"@media ?([^{]+)", (BUILT / sheet).read_text("utf-8"))
    assert [one for one in queries if not re.fullmatch(rf"{old}(,{old})*", one)] == []


def test_the_televisions_styles_hold_nothing_that_chromium_85_would_ignore():
    assert too_new_in((BUILT / "tv.css").read_text("utf-8")) == set()


def test_what_chromium_85_would_ignore_is_noticed():
    sheet = "@layer a{:is(p){inset:0;height:1dvh;overflow:clip;color:color-mix(in srgb,red,tan)}}"
    expected = {"@layer", ":is", "inset", "dvh", "overflow:clip", "color-mix()"}
    assert too_new_in(sheet) >= expected


def test_the_televisions_code_is_not_in_the_phones():
    assert "tv-seats" in (BUILT / "tv.js").read_text("utf-8")
    for name in ("main.js", "later.js", "index.css"):
        assert "tv-seats" not in (BUILT / name).read_text("utf-8")


def test_the_bundle_holds_only_the_pages_own_code():
    for name in ("main.js", "later.js", "tv.js"):
        assert texts_in("en")["home.tagline"] not in (BUILT / name).read_text("utf-8")
        assert "node_modules" not in (BUILT / f"{name}.map").read_text("utf-8")


@pytest.mark.parametrize(
    ("built", "source", "code"),
    [
        ("main.js", "lib/words.js", "new Intl.PluralRules("),
        ("later.js", "club/download.js", "Intl.DateTimeFormat("),
    ],
)
def test_a_place_in_a_stack_trace_leads_to_its_source(built, source, code):
    def place_in(file):
        before = file.read_text("utf-8").partition(code)[0].split("\n")
        return f"{len(before)}:{len(before[-1].encode('utf-16-le')) // 2 + 1}"

    trace = f"at x (https://a.test/v/0123456789/built/{built}:{place_in(BUILT / built)})"
    expected = f"at x (web_client/{source}:{place_in(ROOT / 'web_client' / source)})"
    assert run("page_trace.mjs", stdin=trace).stdout == expected
