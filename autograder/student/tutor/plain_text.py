"""The Markdown and TeX of questions, for a terminal."""

import re

from autograder.student.progress import wrap

_SIGNS = {
    "approx": "≈",
    "times": "×",
    "cdot": "·",
    "lambda": "λ",
    "le": "≤",
    "ge": "≥",
    "pi": "π",
    "left": "",
    "right": "",
    "sqrt": r"\sqrt",
    "frac": r"\frac",
    "bmod": "mod",
}


def plain_text(markdown: str) -> str:
    blocks = [_block(block) for block in markdown.replace("**", "").replace("`", "").split("\n\n")]
    return "\n\n".join(blocks)


def _block(text: str) -> str:
    text = re.sub(r"\$([^$]+)\$", lambda match: _formula(match[1]), text)
    if not text.startswith("|"):
        return "\n".join(
            wrap(x[2:], "  ") if x.startswith("- ") else wrap(x) for x in text.split("\n")
        )
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in text.split("\n")]
    del rows[1]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        f"  {row[0]:{first}}" + "".join(cell.rjust(max(widths) + 3) for cell in row[1:])
        for row in rows
    )


def _formula(tex: str) -> str:
    tex = re.sub(r"\\([a-z]+)", lambda match: _SIGNS.get(match[1], match[1]), tex)
    tex = re.sub(r"\^(2|\{2\})(?!\d)", "²", tex).replace("_1", "₁").replace("_2", "₂")
    while True:
        simpler = re.sub(r"\\sqrt\{([^{}]*)\}", lambda m: f"√{_tight(m[1])}", tex)
        simpler = re.sub(
            r"\\frac\{([^{}]*)\}\{([^{}]*)\}", lambda m: f"{_tight(m[1])}/{_tight(m[2])}", simpler
        )
        simpler = re.sub(r"\^\{([^{}]*)\}", lambda m: f"^{_tight(m[1])}", simpler)
        simpler = re.sub(r"(?<=ln)\{([^{}]*)\}", r"\1", simpler)
        if simpler == tex:
            return tex
        tex = simpler


def _tight(text: str) -> str:
    return text if re.fullmatch(r"√?[\w.]+", text) else f"({text})"
