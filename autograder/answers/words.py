"""The closed classes of English words that can stop an answer from being asserted.

They match text from `spelling.plain`, which is in lower case and has no apostrophes.
"""

import re


def _any_of(words: str) -> re.Pattern[str]:
    """An underscore stands for a space."""
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(words.split()).replace('_', ' ')})(?![^\W\d])")


# Wherever one of these stands, the writer has not settled on an answer.
DOUBT = _any_of(
    r"""maybe perhaps possibly probably presumably unsure uncertain undecided torn idk dunno
    doubt\w* not_(?:\w+_|\d+%_)?(?:sure|certain|confident) (?:dont|not)_(?:know|think)
    no_(?:idea|clue) wait oops sorry kidding jk nvm never_mind scratch_that take_(?:it|that)_back
    leaning alternatively"""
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
# An aside that opens with one of these makes the answer conditional.
CONDITION = _any_of("or but if unless otherwise else though although however provided")
DENIAL = _any_of(
    r"""not no non nope nah never neither nor none nothing cannot hardly without
    (?:is|are|was|were|do|does|did|ca|wo|would|could|should|must|has|have|ai)nt
    except\w* excluding besides bar apart_from aside_from other_than anything everything
    rul(?:e|es|ed|ing)_(?:\S+_)?out cross(?:ed)?_(?:out|off) eliminat\w+ exclude\w* reject\w*
    avoid\w* discard\w* dismiss\w* ignor\w+ scrap drop remove delete omit forget skip disagree
    deny refuse against opposite unequal unlikely impossible"""
)
# Said of an answer, these deny it. But "27 wrong" counts wrong predictions.
FAULT = _any_of(
    r"wrong\w* incorrect\w* false untrue invalid bad worse worst mistaken? los[et]s? losing loser"
    " minority"
)
COMPARISON = _any_of(
    r"""than at_(?:the_)?(?:very_)?(?:least|most|best|worst) up_?to and_up above below under between
    within beyond exceed\w* almost nearly more less fewer greater higher bigger
    onwards? upwards? short_of shy_of off"""
)
# An answer that follows one of these only says where the real one is.
RELATION = _any_of(
    """after before behind beside past near from
    (?:next|close|perpendicular|parallel|orthogonal|normal|similar)_to"""
)
# Beside a number, these make it another number.
ARITHMETIC = _any_of(
    r"""zero one two three four five six seven eight nine ten eleven twelve \w+teen
    (?:twen|thir|for|fif|six|seven|eigh|nine)ty (?:hundred|thousand|\w+illion)(?:th)?s? dozens?
    grand lakhs? crores? mil mn bn half halves halved thirds? quarters?
    (?:four|fif|six|seven|eigh|nin|ten)ths? twice thrice doubled? tripled? times plus minus
    negative negated? neg divided multiplied add(?:ed)? subtract(?:ed)? take_away
    squared square_(?:root|of) cubed?
    sqrt cbrt rooted pow abs inverse inverted reciprocal complement factorial log\w? ln exp sin
    cos tan pi recurring repeating percentage pct per mod max min maximum minimum bound tops ish
    reversed flipped swapped transposed rotated x\d\d+"""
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
