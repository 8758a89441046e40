"""Every example in the manual runs, and gives what it shows."""

import doctest
import re
import runpy
import shlex
import shutil

import pytest
from support import ROOT, run_frayed

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cli, request, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(), {}
    if page.name == "spark.md":
        names["spark"] = request.getfixturevalue("spark")
    runner, complaints = doctest.DocTestRunner(verbose=False), []
    runner.run(
        doctest.DocTestParser().get_doctest(text, names, page.name, None, 0), out=complaints.append
    )
    assert not complaints, complaints[0]
    for line in re.findall(r"^(?:python3 run )?frayed (.*)", "".join(blocks(text, "sh")), re.M):
        words = shlex.split(line)
        status = run_frayed(*words).returncode if "--spark" in words else cli(*words).status
        assert status == 0, line
    for target in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / target).exists(), target


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_readme_shows_what_its_first_command_prints(cli):
    (shown,) = blocks((ROOT / "README.md").read_text(), "text")
    printed = cli("summarize", ROOT / "examples" / "shop.csv", "--show", 4).out
    assert shown.split() == printed.split()


def test_the_reference_is_up_to_date():
    script = runpy.run_path(ROOT / "docs" / "make_reference.py")
    assert script["PAGE"].read_text() == script["text"](), "run docs/make_reference.py"
