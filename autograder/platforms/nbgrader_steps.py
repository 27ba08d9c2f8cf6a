"""Steps for nbgrader's commands. They leave other assignments alone.

In `autograde`, `Survey` brings in work whatever its name. `Restore` rebuilds the released notebook
around the student's work, so nothing done to its cells can upset nbgrader. `Mark` runs in place of
the kernel, and gives each test cell its score. `HandOut` belongs to `generate_assignment`, and
`Deliver` to `generate_feedback`.
"""

import atexit
import copy
import fnmatch
import json
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import nbformat
from msgspec.structs import replace
from nbconvert.preprocessors import ExecutePreprocessor, Preprocessor
from nbformat import NotebookNode, from_dict
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import CheckCellMetadata, NbGraderPreprocessor, OverwriteCells
from traitlets import Bool, Dict, List

from autograder.definitions.typeset import listed
from autograder.errors import UserError
from autograder.gradebook.final import final_mark
from autograder.gradebook.final_mark import FinalMark
from autograder.gradebook.members import ClassList, Member
from autograder.gradebook.resemblance import KeyIndex
from autograder.gradebook.roster import Roster
from autograder.gradebook.sheets import Sheets
from autograder.hints.explain import explain
from autograder.marking.mark import mark
from autograder.model.findings import Kind
from autograder.model.points import scaled
from autograder.model.release import FILE_NAME, Release, open_release
from autograder.platforms.nbgrader_points import PLACES, cell_points
from autograder.platforms.nbgrader_written import with_written_answer
from autograder.reports.feedback import item_html, other_file
from autograder.sandbox.confinement.forkserver import ForkServer
from autograder.sandbox.launch import Launcher, Unconfined
from autograder.student.figures.page import PAGE_FILE
from autograder.submission.files import contents_of, rank, read_submission
from autograder.submission.notebooks import LESSON_PREFIX, TEST_PREFIX, WRITTEN_PREFIX
from autograder.submission.search import file_kind
from autograder.text import decode, log_safe

Resources = dict[str, Any]
# Unfinished work is no cause for a warning.
_ORDINARY = (Kind.NO_ANSWERS, Kind.NOT_STARTED, Kind.NOT_LOADED)
# Cells that would bury the feedback, and slow every later step.
_NOT_MARKED = (LESSON_PREFIX, "start", "setup", "figures", "points")
_KERNEL = "python3"


class AutograderStep(NbGraderPreprocessor):  # type: ignore[misc]
    releases = Dict(help="Each assignment's release folder.").tag(config=True)
    unconfined = Bool(False, help="Let student code do anything that you can.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        about, done = resources["nbgrader"], f"autograder {type(self).__name__}"
        # Otherwise the notebook is validated after every step, and not just after the last.
        self.parent.optimistic_validation = about["assignment"] in self.releases
        # nbgrader can load its settings twice, and then lists each step twice.
        if about["assignment"] in self.releases and not resources.get(done):
            resources[done] = True
            nb = self.apply(nb, self.release(about["assignment"]), about["student"])
        return nb, resources

    def release(self, name: str) -> Release:
        stored = Path(self.releases[name], "staff", FILE_NAME)
        return _release(stored.parents[1], stored.exists() and stored.stat().st_mtime_ns)

    def apply(self, nb: NotebookNode, release: Release, student: str) -> NotebookNode:
        raise NotImplementedError

    def skip(self, *kinds: type[Preprocessor]) -> None:
        """For this notebook only, since nbgrader makes its steps anew for each."""
        for step in self.parent._preprocessors:
            if isinstance(step, kinds):
                step.enabled = False

    @property
    def course(self) -> CourseDirectory:
        return self.parent.parent.coursedir  # The exporter's parent is the converter.

    def submitted(self, name: str, student: str) -> Path:
        return Path(self.course.format_path(self.course.submitted_directory, student, name))

    def submissions(self, name: str) -> dict[str, Path]:
        pattern = self.submitted(name, "*")
        folders = sorted(Path(pattern.anchor).glob(str(pattern.relative_to(pattern.anchor))))
        return {folder.parts[pattern.parts.index("*")]: folder for folder in folders}


class Survey(AutograderStep):
    """Works when it is made: nbgrader makes it once a run, even if it then opens no notebook."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        if any(isinstance(step, Survey) for step in self.parent._preprocessors):
            return
        converter, from_filename = self.parent.parent, self.parent.from_filename
        for name in fnmatch.filter(self.releases, self.course.assignment_id):
            for student, folder in self.submissions(name).items():
                stem = self.release(name).frozen.assignment
                if fnmatch.fnmatchcase(student, self.course.student_id):
                    converter.assignments[str(folder)] = [str(folder / f"{stem}.ipynb")]

        def from_any_file(path: str, resources: Resources) -> Any:
            about = resources["nbgrader"]
            folder = self.submitted(about["assignment"], about["student"])
            if about["assignment"] not in self.releases or Path(path).parent != folder:
                return from_filename(path, resources)
            # `Restore` reads the work itself, so nbgrader need not be able to open it.
            return self.parent.from_notebook_node(nbformat.v4.new_notebook(), resources)  # type: ignore[no-untyped-call]

        self.parent.from_filename = from_any_file


class HandOut(AutograderStep):
    """Gives students a real kernel, once the gradebook has stored the one that guards marking."""

    def apply(self, nb: NotebookNode, release: Release, student: str) -> NotebookNode:
        nb.metadata.kernelspec.name = _KERNEL
        return nb


class Deliver(AutograderStep):
    """`fetch_feedback` asks for a page with the name of each notebook that was submitted."""

    # nbconvert warns if it cannot set this.
    display_data_priority: List[str] = List().tag(config=True)

    def apply(self, nb: NotebookNode, release: Release, student: str) -> NotebookNode:
        name, stem = release.frozen.name, release.frozen.assignment
        folder = Path(self.course.format_path(self.course.feedback_directory, student, name))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / PAGE_FILE).unlink(missing_ok=True)  # nbgrader would take it for feedback.
        for path in self.submitted(name, student).glob("*.ipynb"):
            page = folder / f"{path.stem}.html"
            if path.stem != stem:
                page.unlink(missing_ok=True)
                page.symlink_to(f"{stem}.html")
        return nb


class Restore(AutograderStep):
    def apply(self, nb: NotebookNode, release: Release, student: str) -> NotebookNode:
        name = release.frozen.name
        folder = self.course.format_path(self.course.release_directory, ".", name)
        path = Path(folder, f"{release.frozen.assignment}.ipynb")
        if not path.exists():
            raise UserError(f"{path} is missing. Run: nbgrader generate_assignment {name} --force")
        released = copy.deepcopy(_notebook(path, path.stat().st_mtime_ns))
        cells = _with_work(released.cells, _own_cells(self.submitted(name, student), release))
        released.cells = [cell for cell in cells if not _name(cell).startswith(_NOT_MARKED)]
        self.skip(OverwriteCells, CheckCellMetadata)  # No student's hand has touched the metadata.
        return released


class Mark(AutograderStep):
    def apply(self, nb: NotebookNode, release: Release, student: str) -> NotebookNode:
        self.skip(ExecutePreprocessor, CheckCellMetadata)
        nb.metadata.kernelspec.name = _KERNEL
        name = release.frozen.name
        work = read_submission(self.submitted(name, student), release)
        launch = Unconfined if self.unconfined else _confined(release)
        result = mark(release, work, launch, explain=explain)
        keys, sheets = _keys(release), _sheets(release, tuple(self.submissions(name)))
        member = sheets.people.find(student) or Member(student)
        final = final_mark(sheets, member, {"": replace(result, fits=keys.fits(result))})
        unusual = (f for f in final.findings if f.kind not in _ORDINARY and not f.holds)
        flags = list(dict.fromkeys(finding.flag for finding in unusual))
        if elsewhere := {other_file(release.frozen, final, item) for item in final.items} - {""}:
            flags.insert(0, f"their work is in {listed(sorted(elsewhere))}, so that was marked")
        if flags:
            self.log.warning("Look at %s: %s", log_safe(student), log_safe("; ".join(flags), 2000))
        for finding in (f for f in final.findings if f.is_a_doubt):
            self.log.warning(
                "PENDING: %s: %s. nbgrader exports what was marked, so decide in the formgrader.",
                *(log_safe(student), log_safe(finding.flag, 1000)),
            )
        for cell in nb.cells:
            marks = cell.metadata.get("nbgrader", {})
            if cell.cell_type == "code" and marks.get("grade") and not marks.get("solution"):
                cell.outputs = _outputs(release, final, marks)
        nb.cells = [
            each for cell in nb.cells for each in with_written_answer(cell, release.frozen, final)
        ]
        return nb


def _own_cells(folder: Path, release: Release) -> list[NotebookNode]:
    """Of the notebook whose name is nearest to the one that was handed out."""
    files = contents_of(folder, release).files
    notebooks = [path for path in files if file_kind(path) == ".ipynb"]
    for path in sorted(notebooks, key=lambda path: rank(path, release.frozen.assignment)):
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            cells = json.loads(decode(files[path]))["cells"]
            return [from_dict(cell | {"source": "".join(cell["source"])}) for cell in cells]  # type: ignore[no-untyped-call]
    return []


def _with_work(released: list[NotebookNode], submitted: list[NotebookNode]) -> list[NotebookNode]:
    """The released cells, holding the student's text. Their other cells follow, as plain text."""
    own = {_name(cell): cell for cell in released}
    unchanged = {cell.source.strip() for cell in released}
    extra: dict[str | None, list[NotebookNode]] = {}
    after, filled = _name(released[0]), set()
    for number, cell in enumerate(submitted):
        name, text = _name(cell), str(cell.get("source", ""))
        after = name if name in own else after
        if not text.strip() or text.strip() in unchanged:
            continue
        if (
            name in own
            and name not in filled
            and not own[name].metadata.get("nbgrader", {}).get("locked")
        ):
            if not name.startswith(WRITTEN_PREFIX):  # `Mark` puts those in, as plain text.
                own[name].source = text
            filled.add(name)
        elif "data:image/" not in text:
            # As code, because nbgrader's pages would run any HTML in a student's Markdown.
            added = nbformat.v4.new_code_cell(text, id=f"added-{number}")  # type: ignore[no-untyped-call]
            extra.setdefault(after, []).append(added)
    return [each for cell in released for each in (cell, *extra.pop(_name(cell), ()))]


def _name(cell: NotebookNode) -> str:
    ours = cell.get("metadata", {}).get("autograder")
    return str(ours.get("id") if isinstance(ours, dict) else cell.get("id"))


def _outputs(release: Release, final: FinalMark, marks: dict[str, Any]) -> list[NotebookNode]:
    """nbgrader reads the score from the plain text, and shows the HTML."""
    name = marks["grade_id"].removeprefix(TEST_PREFIX)
    item = next((item for item in final.items if item.id == name), None)
    if item is None or cell_points(release.frozen)[name] != marks["points"]:
        raise UserError(
            f"The release and the notebook disagree about {name}. Run `autograder nbgrader` and "
            "`nbgrader generate_assignment --force` again."
        )
    score = scaled(item.score, item.max_score, marks["points"], PLACES)
    data = {"text/plain": str(float(score)), "text/html": item_html(release.frozen, final, item)}
    output = {
        "output_type": "execute_result",
        "execution_count": None,
        "metadata": {},
        "data": data,
    }
    return [from_dict(output)]  # type: ignore[no-untyped-call]


@lru_cache(maxsize=4)
def _release(folder: Path, modified: int) -> Release:
    """`modified` is in the key because the formgrader outlives a mended release."""
    return open_release(folder)


@lru_cache(maxsize=4)
def _notebook(path: Path, modified: int) -> NotebookNode:
    book: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8"), 4)  # type: ignore[no-untyped-call]
    return book


@lru_cache(maxsize=4)
def _keys(release: Release) -> KeyIndex:
    return KeyIndex(release.frozen)


@lru_cache(maxsize=4)
def _sheets(release: Release, students: tuple[str, ...]) -> Sheets:
    return Sheets(release, ClassList([Member(student) for student in students], Roster()))


def _confined(release: Release) -> Launcher:
    _server().prepare(release.program())
    return _server().launch


@cache
def _server() -> ForkServer:
    server = ForkServer()
    atexit.register(server.close)
    return server
