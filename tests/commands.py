"""Runs commands as users do. Nothing that we ship may end in a traceback.

Most of a small command's time goes on importing SymPy or nbgrader. So `autograder`, `nbgrader` and
`script` fork the test's process, which has done that. Use `run` where the start is the point.
"""

import atexit
import errno
import gc
import io
import os
import runpy
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
AUTOGRADER = (sys.executable, "-m", "autograder")


def run(*command, cwd=ROOT, status=0, given="", env=None, **options):
    """Runs a new process."""
    done = subprocess.run(
        [*map(str, command)],
        cwd=cwd,
        env=os.environ | (env or {}),
        input=given,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=600,
        **options,
    )
    return _checked(done, status)


def autograder(*arguments, **options):
    for module in ("grade", "term", "course.demo", "course.audit.verify", "platforms.github"):
        import_module(f"autograder.{module}")
    return _forked(import_module("autograder.cli").main, "autograder", *arguments, **options)


def add_to_nbgrader(release, course, **options):
    """`autograder nbgrader`, as from an engine that has no solutions for other users to read."""
    import_module("autograder.course.nbgrader_course")
    with (
        tempfile.TemporaryDirectory() as private,
        mock.patch("autograder.course.load.ENGINE", Path(private, "autograder")),
    ):
        return autograder("nbgrader", release, course, cwd=private, **options)


def nbgrader(*arguments, **options):
    import_module("autograder.platforms.nbgrader_steps")
    main = import_module("nbgrader.apps.nbgraderapp").main
    return _forked(main, "nbgrader", *arguments, **options)


def script(name, *arguments, **options):
    """Runs one of a student's scripts, on the checker that is in its folder."""

    def main():
        for module in [each for each in sys.modules if each.startswith("autograder")]:
            del sys.modules[module]
        sys.path.insert(0, "")
        runpy.run_path(name, run_name="__main__")

    return _forked(main, name, *arguments, **options)


def where_calls_give(error, *calls):
    """Returns the `autograder` command, as on a kernel where these calls do nothing but that."""
    start = (
        "import os, sys, pyseccomp as s; f = s.SyscallFilter(s.ALLOW); "
        f"[f.add_rule(s.ERRNO({error}), call) for call in {calls}]; f.load(); "
        "os.execv(sys.executable, [sys.executable, '-m', 'autograder', *sys.argv[1:]])"
    )
    return sys.executable, "-c", start


def without_landlock():
    calls = ("landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self")
    return where_calls_give(errno.ENOSYS, *calls)


def jupyter_environment(root):
    """Keeps Jupyter's settings in `root`, and lets nbgrader find alembic and a kernel."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    return {"PATH": path, **{name: str(root / name) for name in names}}


def _forked(main, *command, cwd=ROOT, status=0, given="", env=None):
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        if (pid := os.fork()) == 0:
            code = 1
            try:
                os.chdir(cwd)
                os.environ.update(env or {})
                sys.stdin = io.StringIO(given)
                sys.argv = [*map(str, command)]
                code = _as_a_new_process(main, out, errors)
            finally:
                os._exit(code)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        out.seek(0)
        errors.seek(0)
        texts = [file.read().decode(errors="replace") for file in (out, errors)]
    return _checked(subprocess.CompletedProcess(command, code, *texts), status)


def _as_a_new_process(main, out, errors):
    """Runs `main` with its own streams and exit handlers, and returns its exit status."""
    atexit._clear()
    gc.freeze()  # Otherwise the collector would copy every page of the test's process.
    with suppress(OSError):  # A module may have kept pytest's own stream.
        os.dup2(out.fileno(), sys.stdout.fileno())
    os.dup2(out.fileno(), 1)
    os.dup2(errors.fileno(), 2)
    sys.stdout, sys.stderr = (os.fdopen(n, "w", 1, "utf-8", closefd=False) for n in (1, 2))
    try:
        sys.exit(main())
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
            return 1
        return int(stop.code or 0)
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()


def _checked(done, status):
    done.text = done.stdout + done.stderr
    if status is not None:
        assert done.returncode == status, done.text
        assert "Traceback (most recent" not in done.text, done.text
    return done
