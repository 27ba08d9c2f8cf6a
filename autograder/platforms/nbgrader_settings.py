"""An nbgrader course's settings, from every place where nbgrader looks for them."""

from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Application, Config

from autograder.errors import UserError

CONFIG_FILE = "nbgrader_config.py"


def read_settings(course: Path, with_shared: bool = True) -> Config:
    """A hub keeps some in `~/.jupyter` or `/etc/jupyter`. Those of the course's folder win."""
    places = [str(course), *(jupyter_config_path() if with_shared else ())]
    loader = Application(raise_config_file_errors=True)
    try:
        loader.load_config_file(CONFIG_FILE, places)
    except Exception as error:
        raise UserError(
            f"A {CONFIG_FILE} in {', '.join(places)} does not run ({error!r}). Mend it first."
        ) from error
    return loader.config


def course_folders(course: Path, settings: Config) -> CourseDirectory:
    root = (course / settings.CourseDirectory.get("root", "")).resolve()
    if root != course.resolve() and "root" not in read_settings(course, False).CourseDirectory:
        raise UserError(f"nbgrader's settings say that the course is in {root}, not in {course}.")
    return CourseDirectory(config=settings, root=str(root))
