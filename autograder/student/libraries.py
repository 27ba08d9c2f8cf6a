"""Gets the libraries that a notebook lacks. It runs before them, so it imports none."""

import os
import re
import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path


def install_missing() -> None:
    if os.environ.get("NBGRADER_EXECUTION"):  # Validating or marking.
        return
    listed = (Path(__file__).parents[2] / "requirements.txt").read_text(encoding="utf-8")
    needs = {re.split("[<>=]", line)[0]: line for line in [*listed.splitlines(), "matplotlib"]}
    missing = {name: line for name, line in needs.items() if not list(distributions(name=name))}
    if not missing:
        return
    print(f"Installing {', '.join(missing)}. This can take a minute.")
    folder = tempfile.mkdtemp()
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder]
    done = subprocess.run([*install, *missing.values()], capture_output=True)
    if done.returncode:
        print(done.stderr.decode(errors="replace"))
        raise RuntimeError("That did not work. Check your internet connection, or ask a teacher.")
    # In a folder that comes last, nothing replaces what is here, so no restart is needed.
    sys.path.append(folder)
