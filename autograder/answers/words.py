"""The English words that may stand beside an answer, and those that can stop it being asserted.

Any other word makes an answer unreadable, unless the question has it. So the lists of words that
stop an answer need hold only what a question or a reason might say.

They match text from `spelling.plain`, which is in lower case and has no apostrophes.
"""

import re
import unicodedata
from functools import lru_cache

from autograder.answers.vocabulary import KNOWN


def _any_of(words: str) -> re.Pattern[str]:
    """An underscore stands for a space."""
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(words.split()).replace('_', ' ')})(?![^\W\d])")


# Wherever one of these stands, the writer has not settled on an answer.
DOUBT = _any_of(
    r"""maybe perhaps possibly probably presumably unsure uncertain undecided torn idk dunno
    doubt\w* not_(?:\w+_|\d+%_)?(?:sure|certain|confident) (?:dont|not)_(?:know|think)
    no_(?:idea|clue|way|chance) wait oops sorry kidding jk nvm never_mind scratch_that
    take_(?:it|that)_back leaning alternatively"""
)
# These leave room for a second answer.
ALTERNATIVE = _any_of(
    r"""or either else otherwise also too as_well both if unless depend\w* could might may
    possible but though although however instead rather"""
)
# These put one answer in place of another.
CORRECTION = _any_of(
    r"""no actually really i_meant? make_(?:that|it) edit\w* update\w* correction chang\w+
    final(?:ly)? second_(?:guess|choice|thoughts?) backup then now should"""
)
# An aside that opens with one of these makes the answer conditional, or takes it back.
CONDITION = _any_of("or but if unless otherwise else though although however provided not")
DENIAL = _any_of(
    r"""not no non never neither nor none nothing cannot hardly without except\w* exclud\w+
    (?:is|are|was|were|do|does|did|ca|wo|would|could|should|must|has|have|ai)nt
    apart_from other_than anything everything rul(?:e|es|ed|ing)_(?:\S+_)?out eliminat\w+ reject\w*
    avoid\w* discard\w* ignor\w+ drop remove delete omit skip against opposite unequal unlikely
    besides disagree impossible"""
)
# Said of an answer, these deny it. But "27 wrong" counts wrong predictions.
FAULT = _any_of(
    r"wrong\w* incorrect\w* false invalid bad worse worst mistaken? los(?:e[sr]?|t|ing) minority"
)
# Before a word these only describe it, as in "the larger eigenvalue". In "5 smaller" they do not.
_SIZE = (
    "(?:big|huge|large|small|tiny|high|low|few|many|much|slight(?:ly)?|fairly|top|left"
    "|larger|smaller|longer|shorter|older|younger|closer(?!_to)|nearer(?!_to))"
)
COMPARISON = _any_of(
    rf"""than at_(?:the_)?(?:very_)?(?:least|most|best|worst) up_to and_up above below under between
    within beyond exceed\w* almost nearly more less fewer greater higher bigger lower off
    {_SIZE}(?!_\w)"""
)
# An answer that follows one of these only says where the real one is.
RELATION = _any_of(
    """after before behind beside past near from
    (?:next|close|halfway|perpendicular|parallel|orthogonal|normal|similar)_to"""
)
# Beside a number, these make it another number.
ARITHMETIC = _any_of(
    r"""zero one two three four five six seven eight nine ten eleven twelve \w+teen
    (?:twen|thir|for|fif|six|seven|eigh|nine)ty (?:hundred|thousand|\w+illion)(?:th)?s? dozens?
    half halves halved thirds? quarters? (?:four|fif|six|seven|eigh|nin|ten)ths? twice doubled?
    tripled? times plus minus negative negated? divided multiplied add(?:ed)? subtract(?:ed)?
    squared square_(?:root|of) cubed? sqrt cbrt pow abs inverse inverted reciprocal complement
    factorial log\w? ln exp sin cos tan pi recurring repeating percentage per mod max min maximum
    minimum bound reversed flipped swapped transposed rotated take_away x\d\d+"""
)
COPULA = _any_of("is are was were be equals?")
REASON = _any_of("because since as(?!_well) cause coz bc due_to given_that")
# These join two statements of one answer.
SEQUEL = _any_of(r"so therefore thus hence ie i\.e which that_is")
PREPOSITION = _any_of("with by for in at on from after when using")
AFFIRMATION = _any_of(
    r"right correct true best better wins? won winner majority predict\w* chosen fits? works"
)
# These say nothing of their own.
FILLER = _any_of(
    r"""a an the this that it its thats i im id ill we my me is are was be am do does has have gets
    would will should must seems? looks? sounds? think guess believe say choose pick go and so of
    to in as at ie i\.e just only always clearly definitely exactly all here there one yes please
    very answer ans option choice letter class label value"""
)
_PHRASES = _any_of(
    rf"""(?:c[oa]m|work|turn|figur)\w*_(?:it_)?out (?:end|mak|add|sum|go)\w*_up square_units?
    (?:drop|fall|ris|chang|down)\w*_to tend\w*_towards? {_SIZE}(?=_\w)"""
)
_OF_GRAMMAR = (_PHRASES, FILLER, COPULA, REASON, SEQUEL, PREPOSITION, AFFIRMATION)
# `prose` refuses each of these wherever it bears on the answer.
_CHANGING = (DOUBT, ALTERNATIVE, DENIAL, FAULT, COMPARISON, RELATION, ARITHMETIC)
_LISTED = re.compile("|".join(kind.pattern for kind in (*_CHANGING, *_OF_GRAMMAR)))
_ENDINGS = (("s", ""), ("ie[sd]", "y"), ("(es|ed|ing)", ""), ("(ed|ing)", "e"))
_SYMBOL = re.compile(r"\B_\w+|(?<![^\W\d])(?:[a-zα-ω]{2}(?= ?=)|[a-zα-ω](?![^\W\d_]))")


def unlisted(text: str) -> list[str]:
    """Return the words that no rule speaks of. A symbol, such as x₁ or AB in `AB = 5`, is none."""
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", _LISTED.sub(" ", text))
    return re.findall(r"[^\W\d_]+", _SYMBOL.sub(" ", text))


def is_known(word: str, question: str) -> bool:
    """Returns whether it, or another form of it, is an everyday word or in the question."""
    word = _in_british(word)
    forms = {word}
    if len(word) > 3:  # A shorter one is too easily a word of another language.
        forms.add(f"{word}s")
        forms.update(re.sub(f"{ending}$", stem, word) for ending, stem in _ENDINGS)
    return not (forms.isdisjoint(KNOWN) and forms.isdisjoint(_words_of(question)))


@lru_cache(maxsize=256)
def _words_of(question: str) -> frozenset[str]:
    text = re.sub("['’]", "", unicodedata.normalize("NFKC", question).lower().replace("_", " "))
    return frozenset(map(_in_british, unlisted(text)))


def _in_british(word: str) -> str:
    return re.sub("iz(?=e|ing|ation)", "is", word)
