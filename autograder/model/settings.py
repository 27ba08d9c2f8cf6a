"""What an instructor may set in `assignments/NAME/assignment.toml`. A key is a field here."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.model.points import Points, added
from autograder.sandbox.libraries import ONLY_NUMPY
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
    name: Annotated[str, msgspec.Meta(pattern=r"\A[A-Za-z0-9][\w-]{0,59}\Z")] | None = None
    libraries: tuple[Annotated[str, msgspec.Meta(pattern=r"\A\w[\w.-]*\Z")], ...] = ONLY_NUMPY
    leave_out: tuple[str, ...] = ()
    written: bool = False  # Whether the written questions are set.
    out_of: Annotated[float, msgspec.Meta(ge=0.01, le=1e6)] | None = None
    points: dict[str, Annotated[float, msgspec.Meta(ge=0, le=1e6)]] = {}

    def points_for(self, item: str) -> Points | None:
        return added([self.points[item]]) if item in self.points else None

    @property
    def id_words(self) -> str:
        """They finish the sentence "Your id is …"."""
        return self.student_id or _USUAL_IDS[self.hand_in]

    def in_a_notebook(self) -> "Settings":
        """A notebook is never pushed. Unless it is uploaded, it goes back through nbgrader."""
        return self if self.hand_in == "upload" else replace(self, hand_in="nbgrader")


def read_settings(path: Path) -> Settings:
    try:
        given = msgspec.toml.decode(decode(path.read_bytes()))
        for name, value in given["points"].items() if isinstance(given.get("points"), dict) else ():
            if name in Settings.__struct_fields__ and not isinstance(value, int | float):
                raise UserError(f"{path}: move the line for {name} above [points].")
        return msgspec.convert(given, Settings)
    except msgspec.DecodeError as error:
        keys = ", ".join(key for key in Settings.__struct_fields__ if key != "points")
        raise UserError(f"{path}: {error}. Above [points], it may set: {keys}.") from error
