"""What students are told about their id and about handing in, wherever they read it."""

from autograder.model.release import Frozen
from autograder.model.typed import ANSWERS_FILE

GET_SHEET = "python check.py --student YOUR-ID"
GROUP_RULE = (
    "If your course has groups, each group uses one id (the group's name, or any one member's id) "
    "and shares one Part B."
)


def get_sheet(frozen: Frozen) -> str:
    """Two lines, so that the command is never wrapped."""
    return f"Get your own Part B questions: {GET_SHEET}\n  Your id is {frozen.settings.id_words}."


def hand_in(frozen: Frozen) -> str:
    name = frozen.assignment
    files = [f"{name}.py"] * bool(frozen.exercises) + [ANSWERS_FILE] * bool(frozen.cell_names())
    own = ", with any .py files of your own that your code imports" if frozen.exercises else ""
    return {
        "github": "Commit and push your work.",
        "upload": (
            f"Upload {' and '.join(files)} to your course's website{own}. Each time you hand in "
            "again, upload ALL of these files again, because only your last attempt is marked."
        ),
        "nbgrader": (
            f"Only the notebook {name}.ipynb is handed in, so copy your work into it. Then save "
            "it, and submit it from the Assignments list in Jupyter."
        ),
    }[frozen.settings.hand_in]
