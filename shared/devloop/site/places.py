"""Where the PRD site shows things, for its own pages and for those that link to them."""

LEDGER = "product/original-req"


def feature_series(feature_id: str) -> str:
    return f"feature/{feature_id.lower() or 'other'}"


def statement_key(call_id: str, number: int) -> str:
    return f"s-{call_id}-{number}"


def series_path(series: str, number: int) -> str:
    """Of a series' page, from 1. Two dashes, which no slug has."""
    return f"{series}--{number}.html" if number > 1 else f"{series}.html"
