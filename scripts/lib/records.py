"""Dataclasses as JSON, checked against their annotations when they are read.

A field is a bool, int, float, str, Literal or dataclass, or a list of one, a dict from str to one,
or one `| None`. A missing key takes the field's default, and an unknown key is ignored.
"""
import dataclasses
import functools
import json
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from lib.ending import Failure
from lib.files import write_json

Record = TypeVar("Record")
annotations_of = functools.cache(get_type_hints)


def convert(kind: Any, value: Any, where: str) -> Any:
    """`value` as a `kind`, or a ValueError that names the place."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        (present,) = set(arguments) - {NoneType}
        return None if value is None else convert(present, value, where)
    if origin is list and isinstance(value, list):
        return [convert(arguments[0], item, f"{where}[{i}]") for i, item in enumerate(value)]
    if origin is dict and isinstance(value, dict):
        return {key: convert(arguments[1], item, f"{where}.{key}") for key, item in value.items()}
    if dataclasses.is_dataclass(kind) and isinstance(value, dict):
        return convert_fields(kind, value, where)
    if kind is float and type(value) is int:
        return float(value)
    if type(value) is kind or (origin is Literal and value in arguments):
        return value
    raise ValueError(f"{where.lstrip('.') or 'it'} cannot be {json.dumps(value)[:40]}")


def convert_fields(kind: Any, value: dict[str, Any], where: str) -> Any:
    given = {}
    for field in dataclasses.fields(kind):
        place = f"{where}.{field.name}"
        if field.name in value:
            given[field.name] = convert(annotations_of(kind)[field.name], value[field.name], place)
        elif field.default is field.default_factory is dataclasses.MISSING:
            raise ValueError(f"it lacks {place.lstrip('.')}")
    return kind(**given)


def from_json(kind: type[Record], value: object, source: object, advice: str = "") -> Record:
    """`source` says where the value came from, and `advice` what to do if it is damaged."""
    try:
        return cast(Record, convert(kind, value, ""))
    except ValueError as error:
        raise Failure(f"{source} is damaged: {error}. {advice}") from error


def parse(
    kind: type[Record], text: str | bytes, format: int | None, source: object, advice: str = "",
    also: int | None = None,
) -> Record:
    """The text must state `format`, unless that is None, or `also`: one with fewer fields."""
    try:
        value = json.loads(text)
    except ValueError as error:
        raise Failure(f"{source} is damaged: {error}. {advice}") from error
    stated = value.get("format") if isinstance(value, dict) else format
    if format and stated not in (format, also or format):
        question = "Was it written by another release?"
        raise Failure(f"{source} is in format {stated}, and not {format}. {question} {advice}")
    return from_json(kind, value, source, advice)


def read(kind: type[Record], path: Path, format: int | None, advice: str = "") -> Record:
    try:
        text = path.read_bytes()
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}. {advice}") from error
    return parse(kind, text, format, path, advice)


def write(path: Path, record: Any, format: int) -> None:
    write_json(path, {"format": format, **dataclasses.asdict(record)})
