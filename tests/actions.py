"""Runs a workflow's steps on this machine, as they are written."""

import os
import re
import shutil
import sys
from pathlib import Path

import yaml

from tests.commands import run
from tests.helpers import DATA

# A runner's `python3` has none of our libraries.
BASE_BIN = Path(sys.base_prefix, "bin")


def evaluate(expression, context):
    """The few parts of GitHub's expression language that our workflows use."""
    python = re.sub(r"!(?!=)", " not ", expression.strip("${} ")).replace("&&", " and ")
    python = re.sub(r"[a-z_]+(\.\w+)+", lambda name: repr(context.get(name[0], "")), python)
    return eval(python, {"cancelled": lambda: False})


def run_workflow(path, checkout, temporary, context, artifact=None, done=(), **environment):
    """Returns whether the job passed, its log, and each step's environment by its name.

    `done` names the steps whose work an earlier run has left in `temporary`.
    """
    context = {"runner.temp": str(temporary), **context}
    (job,) = yaml.safe_load(path.read_text())["jobs"].values()

    def filled(text):
        return re.sub(r"\$\{\{.*?\}\}", lambda found: str(evaluate(found[0], context)), text)

    temporary.mkdir(exist_ok=True)
    base = {
        "PATH": os.pathsep.join([str(DATA / "bin"), str(BASE_BIN), os.environ["PATH"]]),
        "PIP_NO_COMPILE": "0",  # pip reads this as the value of its `compile` option.
        "RUNNER_TEMP": str(temporary),
        "GITHUB_ACTIONS": "true",
        "GITHUB_REPOSITORY": "school/repository",
        "GITHUB_WORKSPACE": str(checkout),
        "GITHUB_STEP_SUMMARY": str(temporary / "summary.md"),
        "GITHUB_OUTPUT": str(temporary / "output"),
        **environment,
    }
    passed, log, seen = True, "", {}
    for step in job["steps"] if evaluate(job.get("if", "True"), context) else ():
        condition = step.get("if", "True")
        if not evaluate(condition, context) or not (passed or "cancelled()" in condition):
            continue
        if "upload-artifact" in step.get("uses", ""):
            hidden = shutil.ignore_patterns(".*")
            shutil.copytree(Path(filled(step["with"]["path"])), artifact, ignore=hidden)
        if "run" in step and step["name"] not in done:
            assert "${{" not in step["run"]
            given = {k: filled(v) for k, v in (job.get("env", {}) | step.get("env", {})).items()}
            seen[step["name"]] = given
            (temporary / "output").write_text("")
            ran = run("bash", "-e", "-c", step["run"], cwd=checkout, env=base | given, status=None)
            log += ran.text
            passed &= not ran.returncode
            for name, value in re.findall("(.+?)=(.*)", (temporary / "output").read_text()):
                context[f"steps.{step.get('id')}.outputs.{name}"] = value
    return passed, log, seen


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    return run("git", *identity, *arguments, cwd=folder).stdout.strip()


def commit_all(folder):
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Work")
    return git(folder, "rev-parse", "HEAD")
