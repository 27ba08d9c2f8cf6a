"""Do an assignment's files and declarations fit together?"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import msgspec

from autograder.course.lint import examples, imports
from autograder.course.release.handout import names_in_comments
from autograder.definitions.checks import Alignment, Check, Mistake, Symptom
from autograder.definitions.figures import Picture
from autograder.definitions.questions import Question
from autograder.definitions.rubrics import Written
from autograder.errors import UserError
from autograder.gradebook.rubrics import NO_TICKS
from autograder.model.assignment import PUBLIC, SECRET, Assignment, author_errors
from autograder.model.stubs import Stubs
from autograder.student.figures.page import PAGE_FILE
from autograder.text import decode

_RubricName = Annotated[str, msgspec.Meta(pattern=r"\A[a-z][a-z0-9_]*\Z")]


def find(assignment: Assignment) -> list[str]:
    """Each stage takes for granted what the earlier ones look at."""
    stages = (
        (_files,),
        (_declarations, _exercises, _rubrics, _handout, imports.faults),
        (examples.faults,),
    )
    with author_errors(assignment.root):
        for stage in stages:
            if found := [fault for look in stage for fault in look(assignment)]:
                return list(dict.fromkeys(found))
    return []


def refuse(faults: list[str]) -> None:
    if faults:
        raise UserError(
            "\n".join(["Nothing was released.", *(f"- {each}" for each in faults[:20])])
        )


def _files(assignment: Assignment) -> Iterator[str]:
    name = assignment.name
    stubs, solution = f"{PUBLIC}/{name}/{name}.py", f"{SECRET}/{name}/solution.py"
    if not assignment.stubs_file.exists():
        if assignment.solution_file.exists() or assignment.ever_declared(Check):
            yield (
                f"{stubs} is missing. Write the stubs there. Or, for an assignment of questions "
                f"alone, delete {solution} and the checks."
            )
    elif assignment.every_exercise and not assignment.solution_file.exists():
        yield f"{solution} is missing. Write the finished version of each stub there."
    if not assignment.items() and not assignment.declared(Check):
        mend = (
            "Set `written = true`" if assignment.declared(Written) else "Write a stub or a question"
        )
        yield f"{name} has nothing to mark. {mend}, or leave out less."


def _declarations(assignment: Assignment) -> Iterator[str]:
    for thing in assignment.public:
        if isinstance(thing, Question | Written | Mistake):
            yield f"{thing.name} is under {PUBLIC}/, which students get. Move it to {SECRET}/."
    for thing in (*assignment.public, *assignment.secret):
        if isinstance(thing, Check | Mistake | Symptom | Alignment):
            yield from _link_faults(assignment, thing)
    for path in assignment.python_files():
        body = ast.parse(decode(path.read_bytes()), path).body
        declared = [node for node in body if getattr(node, "decorator_list", None)]
        for name, count in Counter(getattr(node, "name", "") for node in declared).items():
            if count > 1 and path != assignment.solution_file and name != "_":
                last = max(node.lineno for node in declared if getattr(node, "name", "") == name)
                yield f"{assignment.place(path, last)}: this hides an earlier {name}. Rename it."
    items = assignment.every_item()
    for name in (name for name, count in Counter(items).items() if count > 1):
        yield f"{assignment.place_of(name)}: the name {name} is used twice. Rename the question."


def _link_faults(
    assignment: Assignment, thing: Check | Mistake | Symptom | Alignment
) -> Iterator[str]:
    function = getattr(thing, "function", None) or getattr(thing, "align", None)
    name = function.__name__ if function else getattr(thing, "name", "").replace("-", "_")
    checks = [
        each.name for each in assignment.ever_declared(Check) if each.exercise == thing.exercise
    ]
    if thing.exercise not in assignment.every_exercise:
        problem = (
            f"is for {thing.exercise}, but no stub has that name. Name a function or a whole "
            f"class: {', '.join(assignment.every_exercise)}."
        )
    elif isinstance(thing, Mistake) and thing.caught_by not in checks:
        problem = f"must be caught by one of its checks: {', '.join(checks) or 'none'}."
    elif isinstance(thing, Check) and (type(thing.points) is not int or thing.points < 0):
        problem = (
            "needs a whole number of points. For parts of a point, use [points] in the settings."
        )
    elif isinstance(thing, Check) and checks.count(name) > 1:
        problem = f"is the name of two checks of {thing.exercise}. Rename one."
    elif isinstance(thing, Check) and not thing.use and _is_class(assignment, thing.exercise):
        problem = (
            f"checks the class {thing.exercise}, so it must show how that is used. Write "
            f"`@values(..., given=...)` above `def {name}({thing.exercise}, ...)`, and "
            "return the result."
        )
    else:
        return
    yield f"{assignment.place_of(name)}: {name} {problem}"


def _is_class(assignment: Assignment, exercise: str) -> bool:
    return isinstance(assignment.stubs.definitions[exercise], ast.ClassDef)


def _exercises(assignment: Assignment) -> Iterator[str]:
    right = Stubs(assignment.reference()).definitions
    for name in assignment.exercises():
        stub = assignment.stubs.definitions[name]
        where = f"{assignment.place(assignment.stubs_file, stub.lineno)}: the stub {name}"
        if name not in assignment.solution:
            yield f"{where} is not in {SECRET}/{assignment.name}/solution.py. Write it there."
        elif not assignment.checks(name):
            yield f'{where} has no check. Write one with `@values("{name}", points=...)`.'
        elif name in right:
            asked, written = parameters(stub), parameters(right[name])
            for part in (
                part for part in asked if len(asked[part]) != len(written.get(part, asked[part]))
            ):
                yield (
                    f"{where} has {part}({', '.join(asked[part])}), but solution.py has "
                    f"{part}({', '.join(written[part])}). Give them the same parameters."
                )


def parameters(definition: ast.FunctionDef | ast.ClassDef) -> dict[str, list[str]]:
    """Of a function, or of each method of a class."""
    functions = definition.body if isinstance(definition, ast.ClassDef) else [definition]
    return {
        function.name: [each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)]
        for function in functions
        if isinstance(function, ast.FunctionDef)
    }


def _rubrics(assignment: Assignment) -> Iterator[str]:
    for question in assignment.declared(Written):
        try:
            rubric = msgspec.convert(question.rubric, dict[_RubricName, tuple[float, str]])
        except msgspec.ValidationError:
            rubric = {}
        if NO_TICKS in rubric or not any(points > 0 for points, _ in rubric.values()):
            yield (
                f"{assignment.place_of(question.name)}: write the rubric of {question.name} as "
                '{"its_name": (1, "What a good answer says.")}. Names use a to z, digits and _, '
                f"and none can be `{NO_TICKS}`."
            )


def _handout(assignment: Assignment) -> Iterator[str]:
    path, text = assignment.public_folder / "handout.md", assignment.handout()
    pictures = assignment.declared(Picture)
    if not text.startswith("# "):
        yield f"{assignment.place(path, 1)}: start with the title, as in `# Linear regression`."
    for link in re.finditer(r"\]\(figures/(\w+)\.png\)", text):
        if link[1] not in (picture.name for picture in pictures if not picture.moves):
            line = text.count("\n", 0, link.start()) + 1
            yield (
                f"{assignment.place(path, line)}: no `@picture` is called {link[1]}. Link to an "
                f"image of your own by its name alone: `![What it shows]({link[1]}.png)`."
            )
    moving = {each.name for each in pictures if each.moves}
    linked = set(re.findall(rf"\]\({PAGE_FILE}#(\w+)\)", text))
    for name in sorted(linked - moving):
        yield f"{path.name}: it links to {PAGE_FILE}#{name}, but no `@movable` has that name."
    for name in sorted(moving - linked):
        yield f"{path.name}: link to the figure {name}, as in `[Try it]({PAGE_FILE}#{name})`."
    items = assignment.every_item()
    for name in (name for name in names_in_comments(text) if name not in items):
        yield f"{path.name}: a `for:` comment names {name}, which is no function or question."
    for picture in pictures:
        for name in (name for name in picture.needs if name not in assignment.solution):
            yield (
                f"{assignment.place_of(picture.name)}: {picture.name} takes {name}, which is not "
                "in solution.py. After the figure, name each parameter after a stub."
            )
