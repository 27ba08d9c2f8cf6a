def letters(text: str) -> dict[str, int]:
    """Count each character but spaces, in small letters.

    >>> letters("Aa b")
    {'b': 1, 'a': 2}
    """
    raise NotImplementedError


def commonest(text: str) -> set[str]:
    """Return the characters that have the largest count in `letters`.

    >>> print(sorted(commonest("abBa c")))
    ['a', 'b']
    """
    raise NotImplementedError


def power(n: int, is_negative: bool) -> int:
    """Return 3 to the power n, or minus that.

    >>> power(2, True)
    -9
    """
    raise NotImplementedError


def running(numbers: list[int]) -> list[int]:
    """Return the sum so far at each place.

    >>> running([1, 2])
    [1, 3]
    """
    raise NotImplementedError
