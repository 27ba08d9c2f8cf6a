"""What an instructor may set in `assignments/NAME/assignment.toml`. A key is a field here."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.text import decode

SETTINGS_FILE = "assignment.toml"
_USUAL_IDS = {
    "github": "your GitHub user name",
    "upload": "your university user name",
    "nbgrader": "your Jupyter user name",
}
_OneLine = Annotated[str, msgspec.Meta(pattern=r"\A\S.*\Z")]


class Settings(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Stored in the release, and public."""

    hand_in: Literal["github", "upload", "nbgrader"] = "github"
    student_id: _OneLine | None = None

    @property
    def id_words(self) -> str:
        """They finish the sentence "Your id is …"."""
        return self.student_id or _USUAL_IDS[self.hand_in]

    def in_a_notebook(self) -> "Settings":
        """A notebook is never pushed. Unless it is uploaded, it goes back through nbgrader."""
        return self if self.hand_in == "upload" else replace(self, hand_in="nbgrader")


def read_settings(path: Path) -> Settings:
    try:
        return msgspec.toml.decode(decode(path.read_bytes()), type=Settings)
    except FileNotFoundError:
        return Settings()
    except msgspec.DecodeError as error:
        raise UserError(f"{path}: {error}. docs/instructor.md lists what it may hold.") from error
