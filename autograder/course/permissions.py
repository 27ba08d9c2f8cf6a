"""On a shared JupyterHub, students are other users of the machine that holds the solutions."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path

from autograder.errors import UserError
from autograder.output import files_in

_FIRST_PERSON = 500  # Lower user ids belong to the system.


def refuse_if_readable(secrets: Iterable[Path]) -> None:
    if sys.platform == "win32":
        return  # It reports every file as readable by all, whatever its real permissions.
    general = _general_groups()

    def allows(path: Path, others: int, group: int) -> bool:
        found = path.stat()
        return bool(found.st_mode & (others | (group if found.st_gid in general else 0)))

    def is_open(path: Path) -> bool:
        way_in = all(allows(folder, stat.S_IXOTH, stat.S_IXGRP) for folder in path.parents)
        return way_in and allows(path, stat.S_IROTH, stat.S_IRGRP)

    commands = [
        f'  chmod {"go" if folder.stat().st_gid in general else "o"}-rwx "{folder}"'
        for folder in dict.fromkeys(secret.resolve() for secret in secrets)
        if any(map(is_open, files_in(folder)))
    ]
    if commands:
        raise UserError(
            "Other users of this computer can read the solutions, so nothing was added. Keep this "
            "package in a staff-only environment, and run:\n" + "\n".join(commands)
        )


def _general_groups() -> set[int]:
    """Groups such as `users`, which accounts start in. A group for staff has to be joined."""
    import pwd  # Windows has none.

    return {p.pw_gid for p in pwd.getpwall() if _FIRST_PERSON <= p.pw_uid != os.getuid()}
