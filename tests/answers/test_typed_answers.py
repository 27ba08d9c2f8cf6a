from contextlib import suppress
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import mark_number
from autograder.answers.exact import Unreadable
from autograder.answers.forms import (
    CountForm,
    DirectionForm,
    FormulaForm,
    MatrixForm,
    NumberForm,
    RowsForm,
    VectorForm,
    WordForm,
    match_sides,
    read_answer,
)
from autograder.answers.numbers import Match
from autograder.answers.sealed import match_sealed, seal
from autograder.answers.taught import as_taught
from tests.helpers import recorded

CASES = recorded("typed-answers")
NUMBER = NumberForm()
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=400)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["form"])
def test_each_recorded_answer_gets_its_verdict(case):
    verdict = mark_number(case["typed"], sympy.sympify(case["key"]))
    assert verdict.status == case["verdict"]
    assert verdict.message


@pytest.mark.parametrize("case", recorded("typed-faults"), ids=lambda case: case["kind"])
def test_each_rare_spelling_gets_its_verdict(case):
    key = sympy.sympify(case["key"])
    if key.is_Matrix:
        form = MatrixForm(key.shape) if key.cols > 1 else VectorForm((key.rows,))
        assert [n.value for n in read_answer(case["typed"], form).sides[0]] == list(key)
    else:
        wanted = "unreadable" if "minor" in case["kind"] else case["verdict"]
        assert mark_number(case["typed"], key).status == wanted


@pytest.mark.parametrize(
    ("key", "status", "spellings"),
    [
        ("sqrt(5)", "right", [
            "math.sqrt(5)", "numpy.sqrt(5.0)", "SQRT 5", "root 5", r"\(\sqrt{5}\)", "pow(5, 0.5)",
            "np.power(5,1/2)", "np.hypot(1, 2)", "5^½", "5^{1/2}", r"5^\frac12", "5/√5", "2.236…",
            r"\boxed{\sqrt 5}", "d(A,B) = 2.24", "d₁ = √5", "~2.24", "2.24 to 2 d.p.", "`sqrt(5)`",
            "2.236 (3 dp).", "array(2.23606798)", "2,24", "√[4+1]", "sqrt(|-5|)", "２．２４",
            r"\sqrt{5} \approx 2{,}24", "2.236068e+00", "about 2.24", "∛(5√5)", "√5.", "(2.24)",
        ]),
        ("2/3", "right", [
            r"\dfrac{2}{3}", r"\frac 2 3", r"\frac{2}3", "Fraction(2, 3)",
            "²⁄₃", r"66.7\%", "2 x ⅓",
            "P(Y=B|x) = 2/3", "66,67 %", "0.666...", "np.float32(0.6666667)", "6.67×10⁻¹", "2*3⁻¹",
            r"\frac{\frac{4}{3}}{2}", r"2\cdot\frac13", "1-1/3", "(1/3)(2)",
            "2 out of 3", r"2\left(\frac13\right)", "(200/3)%", "x <= 2/3", r"\frac{1+\frac13}{2}",
        ]),
        ("3*sqrt(2)", "right", ["3*1.414 = 4.24", "√18 (about 4.24)", "√18 (≈4.24)", "x̄ = 4.24"]),
        ("3*sqrt(2)", "wrong", ["3*1.414", "3*1.5 = 4.24", "4.241 = 4.24", "106/25 = 4.24"]),
        ("1/6", "right", [r"0.1\overline{6}", r".1\dot6", r"0.1\bar{6}", "0.16̅"]),
        ("-14/11", "right", [r"-1.\overline{27}", "-1.2̅7̅", r"\(-1.\overline{27}\)"]),
        ("sqrt(74)", "right", ["√74 ≈ 8.6", "8.6", "8.6 (√74)", "√74 or 8.60", "8.60 cm"]),
        ("91/3", "right", ["91/3 = 30.3", "30.3 = 91/3", "30.33 ≈ 30.3"]),
        ("91/3", "wrong", ["30.3", "30.3 = 30.3", "91/3 = 30.4", "91/3 = 30", "30.31 ≈ 30.3"]),
        ("38/5", "right", ["s² = 7.6", "s^2 = 38/5"]),
        ("sqrt(2)/2", "right", ["½√2", "√2/2", "√½", "2^-0.5", r"\frac12\sqrt2", "(1/2)√2"]),
        ("(3+sqrt(5))/2", "right", ["0.5 (3 + sqrt(5))", r"\frac12\left(3+\sqrt5\right)"]),
        ("72**10", "right", ["72^10 ≈ 3.74e18"]),
        ("13/400", "right", ["3.25e-02 mol/L"]),
        ("-4", "right", ["-2^2", "-2²", "- 4", "-(4)", "—4", "-4."]),
        ("-3/2", "right", ["-1½", "-1 ½", r"-\frac32"]),
        ("0", "right", ["1.1102230246251565e-16", "sqrt(√2√3-√6)", "0%"]),
        ("sqrt(2)+sqrt(3)", "right", ["sqrt(5+2sqrt6)", "1/(√3-√2)"]),
        ("sqrt(5)", "wrong", ["5**1/2", "2", "sqrt(5+1e-200)", "2.24*1", "2.237...", "√5 = 2.3"]),
        ("3", "unreadable", [
            "1 2", "6/2(1+2)", "1/-2√2", r"2\frac12", "0.(3)", "3 k", "3 =", "①", "3_0", "0^0",
            "1/(√2√3-√6)", "__import__('os')", "3!", "1e+", "nan", "inf",
            "(" * 200, "3" * 501,
            "0.67 (1/3)", "0 (5)", "3-4", "200/3%",
            "(10^999)^999", "sqrt(1-√2)", "1,2,3", "3; 3", "not 3", "9 -> 3", "<3",
        ]),
    ],
)  # fmt: skip
def test_other_spellings(key, status, spellings):
    verdicts = {typed: mark_number(typed, sympy.sympify(key)).status for typed in spellings}
    assert verdicts == dict.fromkeys(spellings, status)


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("1,234", ["1.234", "1234"]),
        ("-1,234", ["-1.234", "-1234"]),
        ("-1 4/9", ["-(1 + 4/9)", "-1 * 4/9"]),
        ("-1.(4)", ["-1.444...", "-1. * 4"]),
        ("1/2√2", ["(1/2) × √2", "1/(2 × √2)"]),
        ("1 1/2", ["1 + 1/2", "1 * 1/2"]),
    ],
)
def test_an_ambiguous_answer_is_told_both_readings(typed, readings):
    message = mark_number(typed, sympy.Integer(1)).message
    assert all(reading in message for reading in readings)


def test_the_reading_is_not_simplified():
    assert mark_number("4/6", sympy.Rational(2, 3)).read_as == "4/6 ≈ 0.6667"


PIECES = [*"0123456789+-*/^()[]{}.,;=%|√½²e ", "sqrt", r"\frac", "**", "999", "abs(", "pow(", "..."]
PIECES += [" or ", " is ", "the ", " because ", "not ", " a ", "b", " of ", " row ", "\0"]
CHOICE = WordForm(options=("a", "b"), texts=("It is 2.", "2"))
FORMS = [NUMBER, DirectionForm((2,)), MatrixForm((2, 2)), RowsForm(), CountForm(total=9), CHOICE]


@pytest.mark.slow
@settings(seeded, max_examples=1500)
@given(st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_crashes_the_parser(typed):
    assert mark_number(typed, sympy.sqrt(5)).status in ("right", "wrong", "unreadable")
    for form in FORMS:
        with suppress(Unreadable):
            assert read_answer(typed, form).read_as


EXPRESSIONS = st.recursive(
    st.integers(1, 12).map(str),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+*/"), inner)
        | inner.map("sqrt({})".format)
    ),
    max_leaves=5,
)


@settings(seeded, max_examples=150)
@given(EXPRESSIONS)
def test_equality_agrees_with_sympy_and_has_no_tolerance(typed):
    key = sympy.sympify(typed)
    assert mark_number(typed, key).status == "right"
    assert mark_number(f"{typed} + 1/10^40", key).status == "wrong"


@seeded
@given(st.integers(2, 500), st.integers(1, 9), st.integers(1, 12), st.sampled_from([1, -1]))
@pytest.mark.slow
def test_rounding_agrees_with_the_decimal_module_sealed_or_not(top, bottom, places, sign):
    key = f"{sign}*sqrt({top}/{bottom})"
    value = sign * (Decimal(top) / bottom).sqrt()
    step = Decimal(10) ** -places
    rounded, cut = (value.quantize(step, way) for way in (ROUND_HALF_UP, ROUND_DOWN))
    table = seal(key, NUMBER, "salt")
    for decimal in (rounded, cut, rounded + step, rounded - step):
        answer = read_answer(f"{decimal:f}", NUMBER)
        (match,) = match_sides(answer, key, NUMBER)
        is_right = abs(decimal - value) <= min(step, Decimal("0.01")) / 2
        is_right &= decimal != 0 or places > 1
        assert (match is Match.RIGHT) == is_right
        assert match_sealed(answer, table, "salt") == [match]


def test_a_sealed_key_gives_the_recorded_verdicts():
    cases = [c for c in CASES if "+" not in c["key"] and "3-" not in c["key"]]
    for case in (c for c in cases if c["verdict"] != "unreadable"):
        table = seal(case["key"], NUMBER, "salt")
        match = min(match_sealed(read_answer(case["typed"], NUMBER), table, "salt"))
        assert (match is Match.RIGHT) == (case["verdict"] == "right"), case


@pytest.mark.parametrize(
    ("form", "key", "right", "wrong", "unreadable"),
    [
        (
            DirectionForm((2,)),
            "(2/sqrt(5), -1/sqrt(5))",
            [
                "(2,-1)/√5", "(-2, 1)/sqrt(5)", "1/√5 (2, -1)", "±(0.89, -0.45)", "[ 0.894 -0.447]",
                "array([-0.89442719,  0.4472136 ])", "(0,89; -0,45)", "0.89, -0.45", "-(2,-1)/√5",
                r"\frac{1}{\sqrt5}\begin{pmatrix}2\\-1\end{pmatrix}", "(2/√5, -1/√5)ᵀ",
                "(0,89, -0,45)",
                "d = (2, -1)/√5 ≈ (0.89, -0.45)", "np.array([2, -1])/np.sqrt(5)", "[2/√5 -1/√5]",
                "2/sqrt(5), -1/sqrt(5)", "-(0.89, -0.45)", "(2, -1)/2.24 = (0.89, -0.45)",
                "(x, y) = (0.89, -0.45)", "<0.89, -0.45>",
            ],
            ["(2, -1)", "(0.89, 0.45)", "(-0.45, 0.89)", "(0.9, -0.4)"],
            ["0.89", "(1, 2, 3)", "(0,89,-0,45)", "(a, b)", "2 sqrt(5) 1"],
        ),
        (VectorForm((2,)), "(1/2, 3)", ["(½,3)", "0.5 3"], ["(-1/2, -3)"], ["±(0.5, 3)"]),
        (
            MatrixForm((2, 2)),
            "[[9/2, 0], [0, 2]]",
            [
                "[[4.5,0][0,2]]",
                "[[4.5,0],[0,2]]", "[4.5 0; 0 2]", "[[4.5 0. ] [0.  2. ]]", "((9/2, 0), (0, 2))",
                r"\begin{bmatrix}4.5&0\\0&2\end{bmatrix}", "[[9, 0], [0, 4]]/2",
            ],
            ["[[2, 0], [0, 4.5]]"],
            ["[4.5, 2]", "[[4.5, 0], [0]]"],
        ),
        (RowsForm(), "2, 3, 4", ["4,2,3", "{2 3 4}",
        "Rows 3, 4 and 2."], ["2, 3"], ["2, 2", "B", "234"]),
        (
            WordForm(options=("A", "B", "tie")),
            "tie",
            ["Tie", "a tie", "TIED.", "It's a tie"],
            ["a", "class B", "(b)", "'A'"],
            ["A or B", "C", "not a tie"],
        ),
    ],
)  # fmt: skip
def test_other_forms(form, key, right, wrong, unreadable):
    def status(typed):
        try:
            return min(match_sides(read_answer(typed, form), key, form)) is Match.RIGHT
        except Unreadable:
            return None

    expected = dict.fromkeys(right, True) | dict.fromkeys(wrong, False) | dict.fromkeys(unreadable)
    assert {typed: status(typed) for typed in expected} == expected


@pytest.mark.parametrize(
    ("typed", "form", "advice"),
    [
        ("15 or more", NUMBER, 'With "or", this does not give one definite answer'),
        ("15 thousand", NUMBER, '"thousand" here could change the answer'),
        ("mean 58, sd 12", NUMBER, "more than one answer"),
        ("(8, five)", VectorForm((2,)), "(_, _)"),
        ("5, 6", RowsForm((1,)), "just one row number"),
    ],
)
def test_the_advice_fits_what_was_typed_and_what_is_asked(typed, form, advice):
    with pytest.raises(Unreadable) as refusal:
        read_answer(typed, form)
    assert advice in str(refusal.value)


@pytest.mark.parametrize(
    ("key", "form", "taught"),
    [
        ("3486784401/10000000000", NumberForm(), "about 0.3487"),
        ("10**(2/3)/10", NumberForm(), "about 0.4642"),
        ("0.921275141481928", NumberForm(), "about 0.9213"),
        ("-7/4", NumberForm(), "-7/4 = -1.75"),
        ("0.175", NumberForm(), "0.175"),
        ("123456789", NumberForm(), "123456789"),
        ("6*sqrt(10)", NumberForm(), "6√10 ≈ 18.97"),
        ("(2*sqrt(5)/5, sqrt(5)/5)", VectorForm((2,)), "(2√5/5, √5/5) ≈ (0.89, 0.45)"),
        ("3*x**2*y/2 - 10*x", FormulaForm(letters=("x", "y")), "3x^2 × y/2 - 10x"),
    ],
)
def test_a_key_is_shown_as_a_teacher_would_write_it_and_can_be_typed_back(key, form, taught):
    assert as_taught(key, form) == taught
    assert min(match_sides(read_answer(taught, form), key, form)) is Match.RIGHT
