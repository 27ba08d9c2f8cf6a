"""How often is an honest student said to fit a classmate's questions, and how often a copier?"""

import random
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.course.load import assignment_names, course_root, load_from_course
from autograder.course.release import build
from autograder.course.solution import keys_for
from autograder.grade import Options, grade
from autograder.model.findings import Kind
from autograder.model.release import Release, open_release
from autograder.output import write
from autograder.student.sheet import answers_text

CLASSES = 10
# Each class of 200, with the share of answers that each kind of student takes from a classmate.
KINDS = [("honest", 0.0)] * 180 + [("half copied", 0.5)] * 10 + [("all copied", 1.0)] * 10


def write_class(release: Release, folder: Path, rng: random.Random) -> list[str]:
    """Half of what is not copied is wrong, and each wrong answer is some other variant's key."""
    names = [f"s{rng.getrandbits(40)}" for _ in KINDS]
    for name, (_, copied) in zip(names, KINDS, strict=True):
        own, theirs = keys_for(release, name), keys_for(release, rng.choice(names[:180]))
        typed = {}
        for cell in own:
            stray = keys_for(release, str(rng.random())) if rng.random() < 0.5 else own
            typed[cell] = (theirs if rng.random() < copied else stray)[cell]
        write(folder / name / "answers.txt", answers_text(release.frozen, name, typed))
    return names


def main() -> None:
    rng = random.Random(0)
    for assignment in assignment_names(course_root()):
        found: Counter[str] = Counter()
        with TemporaryDirectory() as temporary:
            root = Path(temporary)
            build.release(load_from_course(assignment), "copying", root / "release", seed=1)
            for number in range(CLASSES):
                work, marks = root / f"class-{number}", root / f"marks-{number}"
                names = write_class(open_release(root / "release"), work, rng)
                kind_of = {name: kind for name, (kind, _) in zip(names, KINDS, strict=True)}
                rows = grade(root / "release", work, marks, Options(unconfined=True))
                found.update(kind_of[r.student] for r in rows if Kind.FITS_CLASSMATE in r.kinds)
        sizes = Counter(kind for kind, _ in KINDS * CLASSES)
        print(assignment, "; ".join(f"{kind}: {found[kind]} of {sizes[kind]}" for kind in sizes))


if __name__ == "__main__":
    main()
