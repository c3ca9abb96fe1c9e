"""How much of a model's context a text takes."""

from math import ceil


def estimate_tokens(text: str) -> int:
    """Four ASCII characters make a token, and so does any other character.

    Against SmolLM3's tokenizer this was within 10% on English and on JSON, and 40% high on Chinese.
    """
    plain = len(text.encode("ascii", "ignore"))
    return ceil(plain / 4) + len(text) - plain
