"""A file that a question asks for reaches its checks as a variable, which holds its bytes."""

import re


def variable_for(file: str) -> str:
    return "saved_" + re.sub(r"[^A-Za-z0-9]", "_", file)


def reading_of(file: str) -> str:
    """The code that sets the variable, at the end of the question."""
    value = f'open("{file}", "rb").read() if isfile("{file}") else None'
    return f"from os.path import isfile\n{variable_for(file)} = {value}"
