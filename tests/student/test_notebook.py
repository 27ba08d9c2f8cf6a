"""The notebook on a machine like Colab's, with a library missing."""

import sys
import sysconfig
from pathlib import Path

import pytest

from autograder.course.solution import write_solution
from tests.commands import run

RUN_CELLS = """
import json, re, sys
from IPython.core.interactiveshell import InteractiveShell
import IPython.display as display

display.display = lambda shown, raw=False: raw and print("Shown:", json.dumps(shown))
shell = InteractiveShell.instance()
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code" and re.match(sys.argv[2], cell["id"]):
        if not shell.run_cell(cell["source"]).success:
            sys.exit(1)
"""


@pytest.mark.slow
def test_the_first_cell_gets_only_what_is_missing(tiny, tmp_path):
    write_solution(tiny, tmp_path / "ann", as_notebook=True)
    libraries = tmp_path / "libraries"
    libraries.mkdir()
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if not path.name.startswith("msgspec"):
            (libraries / path.name).symlink_to(path)
    before = set(libraries.iterdir())

    def cells(status, **given):
        given["PYTHONPATH"] = str(libraries)
        command = (tmp_path / "bare/bin/python", "-c", RUN_CELLS, "tiny.ipynb", "")
        return run(*command, cwd=tmp_path / "ann", status=status, env=given).text

    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare")
    said = cells(None, NBGRADER_EXECUTION="validate")
    assert "No module named 'msgspec'" in said and "Installing" not in said
    said = cells(0)
    assert "Installing msgspec. " in said and said.count(" right ") == 3
    assert set(libraries.iterdir()) == before


def test_figures_are_drawn_and_nothing_is_installed_when_all_is_there(knn, tmp_path):
    write_solution(knn, tmp_path / "ann", as_notebook=True)
    cells = ("knn.ipynb", "setup|imports|code-|figures")
    said = run(sys.executable, "-c", RUN_CELLS, *cells, cwd=tmp_path / "ann").text
    assert said.count("Drawn with your functions.") == 3 and "Installing" not in said


def test_the_first_cell_runs_with_the_checker_of_an_old_release(pinned_knn, tmp_path):
    write_solution(pinned_knn, tmp_path / "ann", as_notebook=True)
    cells = ("knn.ipynb", "setup|imports|code-distance$|check-distance$")
    assert " right " in run(sys.executable, "-c", RUN_CELLS, *cells, cwd=tmp_path / "ann").text
