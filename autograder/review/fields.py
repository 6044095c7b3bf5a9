"""Read what was typed into the form of the present request."""

import re
from datetime import datetime, tzinfo

from flask import request

from autograder.errors import Refusal

MOST_CHARACTERS = 20_000


def text(name: str, *, needed: str = "") -> str:
    """`needed` is what to say if it is empty."""
    typed = request.form.get(name, "").replace("\r\n", "\n").strip()
    if needed and not typed:
        raise Refusal(needed)
    if len(typed) > MOST_CHARACTERS:
        raise Refusal(f"The {name} is too long. Keep it within {MOST_CHARACTERS:,} characters.")
    return typed


def points(name: str, *, most: float, least: float = 0) -> float:
    """With at most two decimals, as all marks have. So "1,000" is never misread."""
    typed = text(name).replace(",", ".").replace("−", "-")
    is_number = re.fullmatch(r"[+-]?(\d+\.?|\d*\.\d\d?)", typed)
    if not (is_number and least <= float(typed) <= most):
        raise Refusal(f"Give a mark from {least:g} to {most:g}, with at most two decimals.")
    return float(typed) + 0.0  # not -0


def count(name: str) -> int:
    if not re.fullmatch(r"\d{1,9}", typed := text(name)):
        raise Refusal(f"Give the {name} as a whole number, 0 or more.")
    return int(typed)


def moment(name: str, zone: tzinfo) -> datetime:
    try:
        typed = datetime.fromisoformat(text(name))
    except ValueError:
        raise Refusal("Give a date and a time, such as 2027-03-01 23:59.") from None
    return typed if typed.tzinfo else typed.replace(tzinfo=zone)
