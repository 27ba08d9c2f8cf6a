"""Runs `gh` and `git`."""

import json
import os
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from autograder.errors import UserError
from autograder.text import log_safe

T = TypeVar("T")
AT_ONCE = 8
_SECONDS = 600
_PAUSES = (1, 5)  # In seconds, before each further try.
# The token stays in the environment of `gh`. It is never written into a clone.
_GIT = ("git", "-c", "credential.helper=", "-c", "credential.helper=!gh auth git-credential")


class Failed(UserError):
    """It may work another time."""


def retried(action: Callable[[], T]) -> T:
    for pause in _PAUSES:
        try:
            return action()
        except Failed:
            time.sleep(pause)
    return action()


def api(address: str) -> Any:
    return json.loads(_run("gh", "api", address))


def api_list(address: str) -> list[Any]:
    """Every page. Some versions of `gh` join the pages, and others print one after another."""
    text, found = _run("gh", "api", "--paginate", address), []
    while text:
        page, end = json.JSONDecoder().raw_decode(text)
        found += page
        text = text[end:].lstrip()
    return found


def repositories(organisation: str) -> list[Any]:
    """By name. In `gh repo list`, a push moves a repository to a page that may have been read."""
    address = f"orgs/{plain_name(organisation)}/repos?sort=full_name&per_page=100"
    return list({each["name"]: each for each in retried(lambda: api_list(address))}.values())


def plain_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise UserError(f"{log_safe(name)!r} is not a name that GitHub allows.")
    return name


def clone(organisation: str, repository: str, folder: Path) -> None:
    name = f"{plain_name(organisation)}/{plain_name(repository)}"
    _run("gh", "repo", "clone", name, str(folder), "--", "--quiet", "--no-checkout")


def git(folder: Path, *arguments: str, given: str = "") -> str:
    return _run(*_GIT, "-C", str(folder), *arguments, given=given)


def _run(*command: str, given: str = "") -> str:
    quiet = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    shown = " ".join(command).replace(" ".join(_GIT), "git")
    try:
        done = subprocess.run(
            command, input=given.encode(), capture_output=True, env=quiet, timeout=_SECONDS
        )
    except FileNotFoundError:
        raise UserError(
            f"This needs the program {command[0]}. Install it, and try again."
        ) from None
    except subprocess.TimeoutExpired:
        raise Failed(f"`{shown}` took more than {_SECONDS} seconds.") from None
    if done.returncode:
        raise Failed(f"`{shown}` failed: {log_safe(done.stderr.decode(errors='replace'))}")
    return done.stdout.decode().strip()
