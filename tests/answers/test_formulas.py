"""Formulas, logarithms, e and π. SymPy's own rewriting supplies the equal forms."""

import math

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from autograder import mark_number
from autograder.answers.exact import Unreadable
from autograder.answers.forms import FormulaForm, match_sides, read_answer
from autograder.answers.numbers import Match
from autograder.answers.sealed import match_sealed, seal

X, Y = sympy.symbols("x y")
COEFFICIENTS = st.fractions(-9, 9, max_denominator=7).map(sympy.Rational)
TERMS = st.builds(
    lambda c, i, j: c * X**i * Y**j, COEFFICIENTS, st.integers(0, 2), st.integers(0, 1)
)
POLYNOMIALS = st.lists(TERMS, min_size=1, max_size=2).map(lambda terms: sympy.Add(*terms))
REWRITES = st.sampled_from([sympy.expand, sympy.factor, sympy.together, sympy.cancel])
OTHERS = st.sampled_from([1, 1, 1, sympy.sqrt(2), sympy.log(2 * X), sympy.exp(X + 1), 2**X])


def verdict(typed, key, letters):
    form = FormulaForm(letters=tuple(letters.split()))
    try:
        return "right" if min(match_sides(read_answer(typed, form), key, form)) else "wrong"
    except Unreadable:
        return "unreadable"


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(POLYNOMIALS, POLYNOMIALS, POLYNOMIALS, OTHERS, REWRITES, st.sampled_from([1, X, X * Y]))
def test_equal_formulas_are_right_and_a_tiny_difference_is_wrong(a, b, below, other, rewrite, term):
    assume(below != 0)
    key = a * b / below * other
    typed = str(rewrite(key)).replace("**", "^")
    assume(len(typed) < 120)
    assert verdict(typed, str(key), "x y") == "right"
    assert verdict(f"{typed} + {term}/10^20", str(key), "x y") == "wrong"
    if other == 1:
        form = FormulaForm(letters=("x", "y"))
        table = seal(str(key), form, "")
        found = [match_sealed(read_answer(t, form), table, "") for t in (typed, f"{typed} - 1e-20")]
        assert found == [[Match.RIGHT], [Match.WRONG]]


@pytest.mark.parametrize(
    ("key", "letters", "status", "spellings"),
    [
        ("2*p*(1 - p)", "p", "right", [
            "2p(1-p)", "y = 2p - 2p²", "1 - p^2 - (1-p)^2", r"$2\left(p - p^{2}\right)$",
            "2P (1 − P).", "It is 2 x p(1-p), since they differ in two ways",
            "2p(1-p) = 2p - 2p**2", "2p(1-p)(p+1)/(p+1)", "√2 √2 p(1-p)", r"\frac{4p - 4p^2}{2}",
        ]),
        ("2*p*(1 - p)", "p", "wrong", ["p(1-p)", "2p(1-p) + 1e-900", "2p(1-p) = 2p", "p^p^p^p"]),
        ("2*p*(1 - p)", "p", "unreadable", [
            "2x(1-x)", "2p(1-p", "1/2p", "ln 2p", "p = 2p(1-p)", "2p(1-p) or p", "not 2p(1-p)",
            "p/(p-p)", "2p(1-p) because of that, or p",
            "(1+p)^9999", "__import__('os')", "p2", "sqrt(-1-p^2)", "p^(9^9^9)",
        ]),
        ("2*p", "p", "wrong", ["p(1-p) = 2p"]),
        ("p*(1 - p)", "p", "right", ["p(1-p) = p - p^2"]),
        ("x/3", "x", "wrong", ["0.33x", "0.3333333333333333x", "|x|/3"]),
        ("beta_0 + lambda*x", "beta_0 lambda x", "right", ["β₀ + λx", r"\beta_{0} + \lambda x"]),
        ("s/sqrt(n)", "n s", "right", ["sqrt(s^2/n)", "s√n/n", "s n^(-1/2)"]),
        ("s**2/(n - 1)", "n s", "right", ["(s/sqrt(n - 1))^2"]),
        ("-p*log(p)/log(2)", "p", "right", ["-p log2(p)", "p log_2 (1/p)", "-p ln p/ln 2"]),
        ("-p*log(p)/log(2)", "p", "wrong", ["-p log(p)", "-p log10(p)"]),
        ("log(x - 20)", "x", "wrong", ["ln(20 - x)", "ln(x - 21)"]),
    ],
)  # fmt: skip
def test_spellings(key, letters, status, spellings):
    assert {t: verdict(t, key, letters) for t in spellings} == dict.fromkeys(spellings, status)


@pytest.mark.parametrize(
    ("key", "letters", "right", "wrong"),
    [
        ("log(Abs(x))", "x", ["ln|x|", "ln(x^2)/2"], ["log(x)", "2 ln(sqrt(x))"]),
        ("Abs(x + 343)", "x", ["sqrt(x^2 + 686x + 117649)", "(x+343)^2/|x+343|"],
         ["x + 343", "sqrt(x + 343)^2", "abs(abs(x + 5000) - 4657)"]),
        ("x + 343", "x", ["cbrt((x + 343)^3)"], ["|x + 343|", "sqrt(x^2 + 686x + 117649)"]),
        ("Abs(x - 10**40)", "x", [], ["10^40 - x"]),
        ("Abs(x**2 - 2001*x + 1001000)", "x", ["|x-1000|*|x-1001|"], ["(x-1000)(x-1001)"]),
        ("Abs((x - 1000)/(x - 1001))", "x", [], ["(x-1000)/(x-1001)"]),
        ("log(Abs(x**2 - 400))", "x", [], ["ln(abs(x - 20)) + ln(x + 20)"]),
        ("Abs(log(x) - 20)", "x", [], ["20 - ln(x)"]),
        ("Abs(log(x + 50))", "x", [], ["ln(x + 50)"]),
        ("Abs(x + 100*pi)", "x", [], ["x + 100pi"]),
        ("sqrt(x)*(2000 - x)", "x", [], ["sqrt(x(2000 - x)^2)"]),
        ("Abs(x - y + 5000)", "x y", ["|y - x - 5000|"], ["x - y + 5000"]),
        ("Abs((x - 90)**2 + (y + 70)**2 - 1)", "x y", [], ["(x-90)^2 + (y+70)^2 - 1"]),
        ("x", "x y", [], ["x + (|x+343| - x - 343)(|y+500| - y - 500)"]),
        ("log(Abs(x*y))", "x y", ["ln(abs(x)) + ln(abs(y))"], ["ln(abs(x)) + ln(y)", "ln(xy)"]),
        # What a school rule gives stays right.
        ("log(x)", "x", ["ln(abs(x))"], []),
        ("log(s**2)", "s", ["2 ln(s)"], []),
        ("log((1 - p)/(1 - q))", "p q", ["ln(1 - p) - ln(1 - q)"], []),
        ("Abs(x)/sqrt(v/n)", "n v x", ["|x| sqrt(n)/sqrt(v)"], ["x sqrt(n/v)"]),
    ],
)  # fmt: skip
def test_a_change_of_form_is_found_by_staff_and_student_alike(key, letters, right, wrong):
    form = FormulaForm(letters=tuple(letters.split()))
    table = seal(key, form, "salt")
    for typed in right + wrong:
        answer, wanted = read_answer(typed, form), Match.RIGHT if typed in right else Match.WRONG
        assert match_sides(answer, key, form) == [wanted], typed
        assert match_sealed(answer, table, "salt") == [wanted], typed


@pytest.mark.parametrize(
    ("labels", "answers"),
    [
        (["p(1-p)", "p (1 - p)", "p^2", "p²", "p(3)", "pq", "q(p + 1)", "pi p"], 2),
        (["y", "e", "f(1-p)", "E[p]", "P(error)", "P(E)", "P_e", "p_1", "q(p)", "R(p, q)"], 1),
    ],
)
def test_a_formula_before_the_equals_sign_is_an_answer_and_a_name_is_not(labels, answers):
    for label in labels:
        answer = read_answer(f"{label} = 2p", FormulaForm(letters=("p", "q")))
        assert (len(answer.sides), answer.contradicts_itself) == (answers, answers == 2), label


def test_a_seal_that_holds_only_a_digest_still_marks():
    form = FormulaForm(letters=("p",))
    stored = {"f03fbb5d31539aa5": Match.RIGHT}
    found = [match_sealed(read_answer(t, form), stored, "salt") for t in ("2p - 2p^2", "2p")]
    assert found == [[Match.RIGHT], [Match.WRONG]]


def test_a_formula_that_multiplies_out_too_far_is_refused():
    assert verdict("(a+b+c+d+1)^60", "a", "a b c d") == "unreadable"


@pytest.mark.parametrize(
    ("key", "value", "right"),
    [
        ("log(3)/log(2) - 2/3", math.log2(3) - 2 / 3,
         ["-(1/3)log2(1/3) - (2/3)log2(2/3)", "H = log(3,2) - 2/3 bits", r"\log_{2} 3 - \frac23"]),
        ("2*pi", math.tau, ["2π", "2 pi radians", "2*math.pi"]),
        ("exp(-1)", 1 / math.e, ["1/e", "e^{-1}", "np.exp(-1)"]),
        ("log(12)", math.log(12), ["2 ln(2) + ln 3", "log(12)", "log10(12)/log10(e)"]),
        ("2**(1/10)", 2**0.1, ["2^0.1", "exp(ln(2)/10)"]),
    ],
)  # fmt: skip
def test_logarithms_e_and_pi(key, value, right):
    key = sympy.sympify(key)
    for typed in (*right, f"{value:.2f}", f"{value:.9f}", repr(value)):
        assert mark_number(typed, key).status == "right", typed
    for typed in (f"{key} + 1e-20", f"{key} - 1e-900", f"{value + 0.01:.2f}", f"{value!r}*1"):
        assert mark_number(typed, key).status == "wrong", typed


@pytest.mark.parametrize(
    "typed", ["ln(0)", "ln(ln(4) - 2ln(2))", "ln 3/4", "e^e^e^9", "log(3,5)", "log_1 3"]
)
def test_a_logarithm_with_no_one_value_is_unreadable(typed):
    assert mark_number(typed, sympy.Integer(3)).status == "unreadable"
