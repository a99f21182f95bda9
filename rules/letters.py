"""Columns counted in letters, as maps and spreadsheets both do: A is 1, AA is 27."""

from functools import cache


@cache
def column_name(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (column_name(before) if before else "") + chr(ord("A") + last)


@cache
def column_number(name: str) -> int:
    return (26 * column_number(name[:-1]) + ord(name[-1]) - ord("A") + 1) if name else 0
