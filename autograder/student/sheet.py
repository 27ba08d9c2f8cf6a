"""A student's questions as Markdown, and the answer file that goes with them."""

import re
from collections.abc import Mapping
from pathlib import Path

from autograder.errors import UserError
from autograder.model.release import Frozen, Sheet, Variant
from autograder.model.stored import write_whole
from autograder.model.typed import ANSWERS_FILE, SHEET_FILE, AnswerFile
from autograder.student.route import GET_SHEET
from autograder.submission.answer_file import WRITTEN_ADVICE, read_answers
from autograder.submission.files import id_in_heading
from autograder.text import decode, plural

NUMBER_RULE = "For each number, give an exact value, or a decimal to at least 2 places."


def question_markdown(question: Variant, label: str) -> str:
    rows = [
        f"| `{cell.name}` | {_in_a_table(cell.prompt)} | {cell.form.how_to_write()} | {worth} |"
        for cell, worth in zip(question.cells, question.cell_worths.values(), strict=True)
    ]
    if question.is_lettered:
        ask = f"Write one letter after `{question.cells[0].name}:`."
    else:
        ask = "\n".join(["| Name | Question | Write | Points |", "|---|---|---|:-:|", *rows])
    heading = f"### {label}. {question.title} ({plural(question.worth, 'point')})"
    return f"{heading}\n\n{question.statement}\n\n{ask}\n"


def _in_a_table(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def part_markdown(questions: Sheet, part: str) -> str:
    return "\n".join(question_markdown(q, f"{part}{n}") for n, q in enumerate(questions, 1))


def written_markdown(frozen: Frozen) -> list[str]:
    return [
        f"### W{number}. {asked.title} ({plural(asked.worth, 'point')})\n\n{asked.statement}\n"
        for number, asked in enumerate(frozen.written, 1)
    ]


def sheet_markdown(frozen: Frozen, student: str) -> str:
    return (
        f"# {frozen.title}: Part B for `{student}`\n\nThese numbers are yours. Your classmates "
        f"may have others. {NUMBER_RULE}\n\n{part_markdown(frozen.sheet_for(student), 'B')}"
    )


def answer_lines(question: Variant, answers: Mapping[str, str]) -> list[str]:
    return [f"{cell.name}: {answers.get(cell.name, '')}" for cell in question.cells]


def header_lines(frozen: Frozen, student: str) -> list[str]:
    lines = [f"format: {AnswerFile.FORMAT}", f"release: {frozen.id}"]
    return [*lines, f"student: {student}"] if frozen.pools else lines


def answers_text(frozen: Frozen, student: str = "", answers: Mapping[str, str] = {}) -> str:
    where = ["Part A is in README.md."] if frozen.part_a else []
    where += [f"For Part B, run: {GET_SHEET}"] if frozen.pools else []
    lines = [
        f"# {frozen.title}, {frozen.term}. Write each answer after its name and colon.",
        f"# {NUMBER_RULE}",
        f"# {' '.join(where)}",
        *([f"# Your id is {frozen.settings.id_words}."] if frozen.pools else []),
        "",
        *header_lines(frozen, student),
    ]
    for part, questions in (("A", frozen.part_a), ("B", frozen.sheet_for(student))):
        for number, question in enumerate(questions, 1):
            lines += ["", f"# {part}{number}. {question.title}", *answer_lines(question, answers)]
    for number, asked in enumerate(frozen.written, 1):
        lines += [
            "",
            f"# W{number}. {asked.title}. {WRITTEN_ADVICE}",
            f"{asked.name}: {answers.get(asked.name, '')}",
        ]
    return "\n".join(lines) + "\n"


def claim_sheet(folder: Path, frozen: Frozen, student: str) -> None:
    """Write the student's sheet, and their id into the answer file. No answer is changed."""
    student = student.strip().removeprefix("@")
    if not re.fullmatch(r"(?i)(?!your-(id|login)$)\w[\w.@+' -]{0,80}", student):
        raise UserError(f"Give your id after --student. Your id is {frozen.settings.id_words}.")
    path = folder / ANSWERS_FILE
    text = decode(path.read_bytes()) if path.exists() else answers_text(frozen)
    old = read_answers(text, frozen.cell_names(), written=frozen.written)
    part_b = {cell.name for question in frozen.part_b for cell in question.cells}
    sheet = folder / SHEET_FILE
    answered = (id_in_heading(decode(sheet.read_bytes())) if sheet.exists() else "") or old.student
    if answered and answered.casefold() != student.casefold() and part_b & set(old.given):
        raise UserError(
            f"{ANSWERS_FILE} has Part B answers for the sheet of {answered}, and {student} would "
            "get other numbers. To change sheet, first delete those answers."
        )
    lines = text.removesuffix("\n").split("\n")
    if "student" in old.entries:
        lines[old.entries["student"].line - 1] = f"student: {student}"
    wanted = header_lines(frozen, student) + [f"{name}: " for name in frozen.cell_names()]
    lines += [line for line in wanted if line.partition(":")[0] not in old.entries]
    write_whole(path, "\n".join(lines) + "\n")
    write_whole(sheet, sheet_markdown(frozen, student))
