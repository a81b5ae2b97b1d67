"""Read a study's files within limits. Every complaint names the file and, where it has lines, the line."""

import re
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from ...errors import InputError
from ...sources.limits import MAX_NESTING
from ...text import to_text

T = TypeVar("T")

MAX_FILE_BYTES = 64 << 20
MAX_YAML_BYTES = 4 << 20

# The base loader leaves every scalar as typed, so that a required term of `999` or `No` stays text.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NUMBER_SIGN = re.compile(r" #\d")


def read_bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    """Raises InputError unless this is a regular file of at most `most` bytes."""
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise InputError(f"{path} is not a regular file. Check the path.")
        if found.st_size > most:
            raise InputError(f"{path} is over the limit of {most >> 20} MiB. Check that it is the right file.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def text_of(path: Path, data: bytes) -> str:
    try:
        return to_text(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def within(root: Path, relative: str, named_in: str) -> Path:
    """A configured path, which may not leave the root even through a link. Raises InputError."""
    if "\0" in relative or not (path := (root / relative).resolve()).is_relative_to(root):
        raise InputError(f'{named_in}: "{relative}" lies outside {root}. Give a path inside it, or another --root.')
    return path


@dataclass(frozen=True, slots=True)
class YamlFile:
    path: Path
    data: bytes
    value: object
    lines: dict[str, int]
    """The line of each value, by a path such as `$.cases[0].id`."""

    def at(self, field: str) -> str:
        """`FILE, line N`, for this field or the nearest one around it."""
        while field not in self.lines and field != "$":
            field = field[: max(field.rfind("."), field.rfind("["), 1)]
        return f"{self.path}, line {self.lines.get(field, 1)}"

    def error(self, field: str, message: str) -> InputError:
        return InputError(f"{self.at(field)}: {message}")

    def convert(self, kind: type[T]) -> T:
        return self.convert_part("$", self.value, kind)

    def convert_part(self, at: str, value: object, kind: type[T]) -> T:
        try:
            return msgspec.convert(value, kind, strict=False)
        except InputError as error:
            raise self.error(at, str(error)) from None
        except msgspec.ValidationError as error:
            problem, _, field = str(error).partition(" - at `$")
            field = at + field.rstrip("`")
            if unknown := re.search(r"unknown field `(.*)`", problem):
                raise self.error(f"{field}.{unknown[1]}", f"{problem}. Check its spelling.") from None
            remedy = "Write true or false." if "Expected `bool`" in problem else "Correct it."
            raise self.error(field, f"{problem}, at {field.removeprefix('$.')}. {remedy}") from None


def read_yaml(path: Path) -> YamlFile:
    """Raises InputError."""
    data = read_bytes(path, MAX_YAML_BYTES)
    text = text_of(path, data)
    if bad := yaml.reader.Reader.NON_PRINTABLE.search(text):
        line = text.count("\n", 0, bad.start()) + 1
        raise InputError(f"{path}, line {line}: It holds a control character. Remove it.")
    builder = _Builder(text)
    try:
        value = builder.document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        remedy = _remedy("\n".join(text.split("\n")[max(line - 2, 0) : line]))
        raise InputError(f"{path}, line {line}: It is not valid YAML: {error.problem}. {remedy}") from None
    return YamlFile(path, data, value, builder.lines)


def _remedy(nearby: str) -> str:
    usual = {"```": "Remove the ``` lines.", "\t": "Use spaces, not tabs.", "\xa0": "Retype its no-break spaces."}
    found = (remedy for mark, remedy in usual.items() if mark in nearby)
    return next(found, 'Check its indentation, and quote text that holds ": " or " #".')


class _Builder:
    """Values from the parser's events. Unlike `yaml.load` it keeps lines, bounds depth and refuses repeated keys."""

    def __init__(self, text: str) -> None:
        self._parser: Any = _LOADER(text)
        self._text = text
        self._anchors: dict[str, object] = {}
        self.lines: dict[str, int] = {}

    def document(self) -> object:
        self._parser.get_event()
        if isinstance(self._parser.get_event(), yaml.StreamEndEvent):
            return {}
        value = self._value("$", 0)
        self._parser.get_event()
        if not isinstance(event := self._parser.get_event(), yaml.StreamEndEvent):
            raise _refusal("a second document starts here", event)
        return value

    def _value(self, field: str, depth: int) -> object:
        event = self._parser.get_event()
        self.lines.setdefault(field, event.start_mark.line + 1)
        if depth > MAX_NESTING:
            raise _refusal(f"it is nested over {MAX_NESTING} deep", event)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _refusal("an alias has no anchor", event)
            return self._anchors[event.anchor]
        value: object
        if isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(field, depth + 1)
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(field, depth + 1)
        elif not event.style and event.value and _NUMBER_SIGN.match(self._text, event.end_mark.index):
            raise _refusal("a # before a number would cut this text short", event)
        else:
            value = None if event.value in ("", "~", "null") and not event.style else event.value
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _sequence(self, field: str, depth: int) -> list[object]:
        items: list[object] = []
        before: Any = None
        while not isinstance(event := self._parser.peek_event(), yaml.SequenceEndEvent):
            if _splits_a_figure(before, event):
                raise _refusal(f"{before.value},{event.value} reads as two items, so it needs quotes", event)
            items.append(self._value(f"{field}[{len(items)}]", depth))
            before = event
        self._parser.get_event()
        return [item for item in items if item is not None]

    def _mapping(self, field: str, depth: int) -> dict[str, object]:
        fields: dict[str, object] = {}
        while not isinstance(key := self._parser.get_event(), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent) or len(key.value) > 200:
                raise _refusal("a key is not a short name", key)
            if key.value in fields:
                raise _refusal(f"{key.value} is given twice", key)
            self.lines[f"{field}.{key.value}"] = key.start_mark.line + 1 if key.start_mark else 1
            fields[key.value] = self._value(f"{field}.{key.value}", depth)
        return {name: value for name, value in fields.items() if value is not None}


def _splits_a_figure(before: Any, after: Any) -> bool:
    """As the comma does in `[£6,000]`."""
    if not all(isinstance(event, yaml.ScalarEvent) and not event.style for event in (before, after)):
        return False
    touching = after.start_mark.index == before.end_mark.index + 1
    return bool(touching and before.value[-1:].isdigit() and re.match(r"\d{3}\b", after.value))


def _refusal(problem: str, event: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
