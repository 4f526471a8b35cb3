"""The manual matches the code: its recipes run, its commands parse, its names exist and its links resolve."""

import inspect
import os
import re
import shlex
import subprocess
import sys
import tomllib
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name

import pytest

import gofast
from gofast.cli import COMMANDS, parse
from gofast.output.documents import write_documents

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=attrgetter("name"))
TOPICS = {"T:1": ("apoptosis", "caspases"), "T:2": ("mitosis", "spindles"), "T:3": ("glycolysis", "pyruvate")}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    terms = (f"\n[Term]\nid: {code}\nname: {name}\n" for code, (name, _) in TOPICS.items())
    Path("terms.obo").write_text("format-version: 1.2\n" + "".join(terms))
    for part, organs in {"train": "liver heart lung skin bone gut", "test": "brain kidney"}.items():
        documents = [
            gofast.Document(f"{organ}{code}", abstract=f"{name} and {word} in the {organ}", codes=(code,))
            for organ in organs.split()
            for code, (name, word) in TOPICS.items()
        ]
        write_documents(documents, f"{part}.jsonl")


def test_recipes(files, capsys):
    names = {}
    for recipe in blocks("recipes.md", "python"):
        exec(recipe, names)
    printed = capsys.readouterr().out
    assert re.match(r"T:1 apoptosis \S+ True\n", printed)
    for line in ["mitosis because of mitosis", "T:1 Apoptosis\nT:2 mitosis", "micro-F1 1.0", "predicted [[ True False"]:
        assert line in printed
    assert "refused: there are no labelled documents" in printed
    assert names["best"]["brainT:3"] == "T:3"


def test_commands_of_the_svm_light_guide(files):
    Path("scripts").mkdir()
    for name, target in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"].items():
        module, function = target.split(":")
        Path("scripts", name).write_text(f"#!{sys.executable}\nimport {module}\nexit({module}.{function}())\n")
        Path("scripts", name).chmod(0o755)
    for name, text in {"train.dat": "1 1:1\n-1 2:1\n", "train.txt": "3,17 1:0.5 9:1.2\n17 2:0.3 9:0.4\n"}.items():
        Path(name).write_text(text)
        Path(name.replace("train", "test")).write_text(text.replace(":1", ":2"))
    environment = os.environ | {"PATH": f"{Path('scripts').resolve()}:{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", "".join(blocks("svmlight.md", "sh"))], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"Accuracy on test set: 100.00%" in done.stdout
    assert b"\n6\t2\tT:3\t1\t" in done.stdout  # The last test row, its label's number and code, at rank 1.


def test_reference_has_every_public_name_with_its_parameters():
    page = (ROOT / "docs/reference.md").read_text()
    assert [name for name in gofast.__all__ if not re.search(rf"`{name}\b", page)] == []
    for name, parameters in re.findall(r"`(\w[\w.]*)\(([\w, ]+)\)`", page):
        actual = [name for name in inspect.signature(attrgetter(name)(gofast)).parameters if name != "self"]
        assert parameters.split(", ") == actual, name


def test_reference_has_every_command_and_variable():
    page = (ROOT / "docs/reference.md").read_text()
    source = "".join(path.read_text() for path in ROOT.glob("src/gofast/**/*.py"))
    variables = re.findall(r'environ\.get\("((?:GOFAST|NCBI)_\w+)"', source)
    assert variables and [name for name in [*COMMANDS, *variables] if f"`{name}`" not in page] == []


@every_page
def test_commands_parse(page):
    text = page.read_text().replace("\\\n", " ")
    for line in re.findall(r"(?m)(?:^ *|^\|.*\| `)gofast ([a-z]+ [^`\n]*--[^`\n]*)", text):
        assert parse(shlex.split(line, comments=True)).run, line


def test_options_exist(capsys):
    for words in [*([name] for name in COMMANDS), ["experiment", "svm"], ["experiment", "ranker"]]:
        with pytest.raises(SystemExit):
            parse([*words, "--help"])
    known = set(re.findall(r"--[\w-]+", capsys.readouterr().out))
    named = {option for page in PAGES for option in re.findall(r"`(--[\w-]+)", page.read_text())}
    assert len(named) > 50 and named - known == {"--array"}  # That one is Slurm's.


@every_page
def test_python_names_exist(page):
    text = page.read_text()
    imports = re.findall(r"(?m)^from (gofast[\w.]*) import (.+)", text)
    imported = [f"{module}.{name}" for module, names in imports for name in names.split(", ")]
    for name in [*imported, *re.findall(r"(?<![\w./-])gofast(?:\.\w+)+", text)]:
        resolve_name(name)


@every_page
def test_links_resolve(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.is_file(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", path.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-") for name in headings], target
