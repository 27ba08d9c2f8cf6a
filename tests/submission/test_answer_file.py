"""Lines of `answers.txt`."""

from autograder.submission.answer_file import read_answers


def test_case_spaces_and_comments_do_not_matter():
    text = "\n  OWN  Sum\t:  12  # my note\n\nown-mean = 3/2#sure\n#5 rows\nm：[[1 2]\n [3 4]]\n"
    answers = read_answers(text, ["own_sum", "own_mean", "m"])
    assert answers.given == {"own_sum": "12", "own_mean": "3/2", "m": "[[1 2] [3 4]]"}
    assert answers.bad_lines == ()


def test_each_bad_line_gets_a_message_and_costs_only_itself():
    text = "<<<<<<< HEAD\nsum: 1\n=======\nsum: 2\n>>>>>>> main\nown_man: 3\nown_sum: 4\n5"
    answers = read_answers(text, ["sum", "own_sum", "own_mean"])
    problems = {bad.line: bad.message for bad in answers.bad_lines}
    assert all("merge-conflict" in problems[line] for line in (1, 3, 5))
    assert "also on line 2" in problems[4] and "also on line 2" in answers.entries["sum"].problem
    assert "Did you mean own_mean?" in problems[6]
    assert "name: value" in problems[8]
    assert (answers.entries["own_sum"].text, answers.entries["own_sum"].problem) == ("4", "")
