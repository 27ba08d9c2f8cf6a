"""Marks in a Linux container, from macOS or Windows. `main` runs inside it, with no library yet."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path, PurePath, PureWindowsPath

_ENGINE = "/engine"


def command_line(arguments: Sequence[str | PurePath], engine: PurePath, project: PurePath) -> str:
    """Returns the `docker run` line for an `autograder` command whose paths are absolute.

    `engine` is this package's folder, and `project` is its `pyproject.toml`.
    """
    # Whole folders are shared, since `--out` may not exist yet, and nbgrader's files lie beside.
    folders = {each.parent for each in arguments if isinstance(each, PurePath)}
    outermost = sorted(each for each in folders if folders.isdisjoint(each.parents))
    mounts = [f"{engine}:{_ENGINE}/autograder:ro", f"{project}:{_ENGINE}/pyproject.toml:ro"]
    mounts += [f"{folder}:{_inside(folder)}" for folder in outermost]
    words = ["docker", "run", "--rm", "-w", _ENGINE]
    for mount in mounts:
        words += ["-v", mount]
    words += [f"python:{sys.version_info.major}.{sys.version_info.minor}-slim"]
    words += ["python", "-m", __name__]
    words += [_inside(each) if isinstance(each, PurePath) else each for each in arguments]
    quote = _for_powershell if isinstance(engine, PureWindowsPath) else shlex.quote
    return " ".join(map(quote, words))


def _inside(path: PurePath) -> str:
    """Returns the same path, but `/C/Users` for `C:\\Users`."""
    return "/" + path.as_posix().replace(":/", "/", 1).lstrip("/")


def _for_powershell(word: str) -> str:
    is_plain = re.fullmatch(r"-*[\w/][\w/-]*", word)
    return word if is_plain else "'" + re.sub("(['‘’])", r"\1\1", word) + "'"


def main(arguments: list[str]) -> None:
    """Installs what `grade RELEASE SUBMISSIONS ...` needs, and then runs it."""
    release, submissions = map(Path, arguments[1:3])
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    needs = project["dependencies"]
    if submissions.name == "submitted":
        needs += project["optional-dependencies"]["nbgrader"]
    if (libraries := release / "staff/requirements.txt").exists():
        needs += ["-r", libraries]
    print("Installing the grader's libraries in the container.", flush=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--root-user-action=ignore"]
    if subprocess.run([*install, *needs]).returncode:
        sys.exit("Error: the libraries could not be installed, so nothing was marked.")
    os.execv(sys.executable, [sys.executable, "-m", "autograder", *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
