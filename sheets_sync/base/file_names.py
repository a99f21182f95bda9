"""Making file names of people's text. It is apart from `paths`, which every sync imports."""

from pathvalidate import sanitize_filename

LONGEST_STEM = 160  # bytes


def file_stem(text: str) -> str:
    """Return a stem that every system allows and none hides. It may be empty."""
    encodable = text.encode(errors="replace").decode()  # a Linux name need not be UTF-8
    return sanitize_filename(encodable.strip(" ."), "_", max_len=LONGEST_STEM, fs_encoding="utf-8")
