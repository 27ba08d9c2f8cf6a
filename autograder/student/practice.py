"""`python practice.py`: an offline tutor that asks one question at a time."""

import argparse
from pathlib import Path

from autograder.model.stored import read_json
from autograder.student.command import CHECKER
from autograder.student.progress import wrap
from autograder.student.sheet import NUMBER_RULE
from autograder.student.tutor import plan
from autograder.student.tutor.bank import (
    BANK_FILE,
    PROGRESS_FILE,
    Bank,
    read_attempts,
    save_attempts,
)
from autograder.student.tutor.summary import sum_up
from autograder.student.tutor.talk import HELP, NewTopic, Talk, list_topics

SUM_UP_EVERY = 5


def main(folder: Path) -> int:
    parser = argparse.ArgumentParser(description="Practise with new questions. Nothing is marked.")
    parser.add_argument("--restart", action="store_true", help="forget your progress first")
    if parser.parse_args().restart:
        (folder / PROGRESS_FILE).unlink(missing_ok=True)
    practise(folder)
    return 0


def practise(folder: Path) -> None:
    bank, attempts = read_json(CHECKER / BANK_FILE, Bank), read_attempts(folder)
    print(f"Practice: {bank.title}\n\n{list_topics(bank.topics)}\n\n{HELP}\n\n{wrap(NUMBER_RULE)}")
    talk, steps = Talk(bank.topics, attempts), plan.steps(bank, None, attempts)
    try:
        while step := next(steps, None):
            try:
                attempts.append(
                    talk.ask(step) if isinstance(step, plan.Step) else talk.ask_in_words(step)
                )
            except NewTopic as choice:
                steps = plan.steps(bank, choice.topic, attempts)
                continue
            save_attempts(folder, attempts)
            if len(attempts) % SUM_UP_EVERY == 0:
                print(f"\n{sum_up(bank.topics, attempts)}")
        print("\nThere is nothing to practise here.")
    except (EOFError, KeyboardInterrupt):
        print("\nYour progress is saved. Goodbye.")
