"""What a TA should look at. A flag is stored as text, `kind: details`."""

from enum import StrEnum

from autograder.text import printable


class Flag(StrEnum):
    MISSING = "missing"
    NO_CODE = "no code"
    NOT_STARTED = "not started"
    NO_ANSWERS = "no answers"
    NOT_READ = "not read"
    TWO_FILES = "two files"
    DEFINED_TWICE = "defined twice"
    SHARED_CODE = "shared code"
    NOT_LOADED = "code did not all load"
    TIMED_OUT = "timed out"
    ANSWER_FILE = "answer file"
    UNREADABLE = "unreadable"
    WRONG_RELEASE = "wrong release"
    HELD = "held"
    NO_ID = "no id"
    OTHER_ID = "other id"
    UNKNOWN = "unknown"
    TWO_SUBMISSIONS = "two submissions"
    OLD_OVERRIDE = "old override"
    NOT_REGRADED = "not regraded"
    GRADER_FAULT = "grader fault"

    def saying(self, details: str) -> str:
        return printable(f"{self}: {details}", 400)


def kind_of(flag: str) -> str:
    return flag.partition(":")[0]
