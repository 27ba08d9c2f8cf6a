def letters(text):
    kept = text.lower().replace(" ", "")
    return {letter: kept.count(letter) for letter in kept}


def commonest(text):
    counts = letters(text)
    return {letter for letter in counts if counts[letter] == max(counts.values())}


def power(n, is_negative):
    return -(3**n) if is_negative is True else 3**n


def running(numbers):
    return [sum(numbers[: at + 1]) for at in range(len(numbers))]
