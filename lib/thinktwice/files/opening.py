"""From a path or an upload to bytes, and from bytes to text."""

import io
import os
import re
import unicodedata
import warnings
import zipfile
from pathlib import Path

import chardet

from ..errors import FileError
from ..language import t
from .items import Source, Upload

_TIDY: dict[int, str | int | None] = {}
_TIDY |= str.maketrans("０１２３４５６７８９\u00a0\u202f", "0123456789  ", "\0\ufeff\u200b\u200e\u200f\u2060")
# A PDF, and text copied from one, has look-alikes: "ﬁ" for "fi", and the radical ⽌ for the character 止.
_TIDY |= {code: unicodedata.normalize("NFKC", chr(code)) for code in [*range(0x2E80, 0x2FD6), *range(0xFB00, 0xFB07)]}
_TIDY |= str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
)
_STRAY = re.compile(rb"\x1b|\x1a$|(?<=[^\0]{4})\0+(?=[^\0]{4}|$)")  # they do not make a file binary
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-32 gb18030 big5 cp932 cp1252 cp1251"


def open_file(source: Source, limit: int) -> Upload:
    """The file's name and bytes. One of more than `limit` bytes is refused without being read to its end."""
    if isinstance(source, Upload):
        file = Upload(source.name, bytes(source.content))
    else:
        file = _read(Path(os.path.expanduser(source)), limit + 1)
    if len(file.content) > limit:
        message = t("{name} is larger than {most} MB. {advice}")
        raise FileError(message.format(name=file.name, most=limit // 10**6, advice=too_big()))
    if file.content.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileError(
            t(
                "{name} is an old Word or Excel file (.doc or .xls), or has a password. Open it and save it as .docx "
                "or .xlsx, with no password.",
                name=file.name,
            )
        )
    return file


def _read(path: Path, size: int) -> Upload:
    try:
        if path.is_dir():
            raise FileError(t("{path} is a folder. Give the path of a file inside it.", path=path))
        with path.open("rb") as file:
            return Upload(path.name, file.read(size))
    except FileNotFoundError:
        raise FileError(
            t("{path} was not found in {parent}. Check its name and folder.", path=path, parent=path.absolute().parent)
        ) from None
    except (OSError, ValueError) as error:
        raise FileError(
            t(
                "{path} cannot be opened ({cause}). Check the path and its permissions, and close any program that has "
                "it open.",
                path=path,
                cause=getattr(error, "strerror", error),
            )
        ) from None


def checked_zip(file: Upload, limit: int) -> io.BytesIO:
    """The bytes of an .xlsx or .docx file that unpacks to `limit` bytes at most."""
    archive = io.BytesIO(file.content)
    if sum(part.file_size for part in zipfile.ZipFile(archive).infolist()) > limit:
        message = t("{name} unpacks to more than {most} MB. {advice}")
        raise FileError(message.format(name=file.name, most=limit // 10**6, advice=too_big()))
    return archive


def too_big() -> str:
    return t("Split the file, or keep only the part that you need.")


def first_five(items: list[str]) -> str:
    if len(items) > 5:
        items = [*items[:5], "…"]
    return ", ".join(items)


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


def tidy(text: str) -> str:
    """Text without terminal colours, invisible marks, full-width digits or accents that are stored apart."""
    if text.isascii() and text.isprintable():
        return text
    text = re.sub(r"\x1b\[[\d;]*m", "", text.translate(_TIDY))
    return re.sub("[\ud800-\udfff]", "\ufffd", unicodedata.normalize("NFC", text))


def decode(file: Upload) -> str:
    """The text, with plain newlines. Any encoding but Unicode is a guess, and a warning says so."""
    plain = _STRAY.sub(lambda stray: b" " * len(stray[0]), file.content)
    encoding = chardet.detect(plain, max_bytes=len(plain) + 1, include_encodings=_ENCODINGS.split())["encoding"]
    try:
        text = file.content.decode(encoding or "none")
    except (LookupError, UnicodeError):  # a binary file has no encoding
        raise FileError(
            t(
                '{name} is a binary file, or its text is damaged. Save it again as UTF-8 (in Excel, "CSV UTF-8").',
                name=file.name,
            )
        ) from None
    if not str(encoding).lower().startswith(("utf", "ascii")):
        warn(
            t("{file} was read as {encoding}. If it looks wrong, save it as UTF-8.", file=file.name, encoding=encoding)
        )
    return re.sub(r"\r\n?", "\n", text.replace("\0", "")).rstrip("\x1a").lstrip("\ufeff")


def read_prompt(source: Source) -> str:
    """A system prompt, with its lines as they are."""
    file = open_file(source, 10**6)
    if not (text := decode(file).strip() if file.content else ""):
        raise FileError(t("{file} is empty. Put the assistant's system prompt in it, as plain text.", file=file.name))
    return text
