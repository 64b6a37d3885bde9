"""Settings are declared once, with `setting`. Validation, error messages, scene keys and the reference follow."""

import difflib
import functools
import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

import numpy as np
from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo, field_validator
from pydantic.fields import FieldInfo

from fogbank import turns
from fogbank.checks import MAX_COORDINATE
from fogbank.color import linear_from_hex

_revisions = itertools.count(1)
_PLAIN = (float, int, np.float64)
assignments = 0  # so far, to all that `bears_on_media`


class SettingError(ValueError):
    """A setting was refused. `key` names it and `problem` says what is allowed."""

    def __init__(self, owner: str, key: str, problem: str) -> None:
        super().__init__(owner, key, problem)
        self.owner, self.key, self.problem = owner, key, problem

    def __str__(self) -> str:
        return f"{self.owner}.{self.key}: {self.problem}"


@dataclass(frozen=True)
class Declaration:
    """What a setting holds beyond its type and default. The range applies to each component of a vector."""

    unit: str
    low: float | None
    high: float | None
    group: str
    form: str


def setting(
    default: Any,
    meaning: str,
    low: float | None = None,
    high: float | None = None,
    unit: str = "",
    *,
    group: str = "",
    form: str = "",
) -> Any:
    """Declare a setting. A default of `...` makes it required; `form` words a type that is not a number or vector."""
    field = Field(default, description=meaning)
    field.metadata.append(Declaration(unit, low, high, group, form))
    return field


def place(default: Any, meaning: str) -> Any:
    """Declare a point in the world."""
    return setting(default, meaning, -MAX_COORDINATE, MAX_COORDINATE, "m", group="extent")


def _spread(value: Any) -> Any:
    return (value,) * 3 if isinstance(value, int | float | np.number) else value


def _read_color(value: Any) -> Any:
    return linear_from_hex(value) if isinstance(value, str) else _spread(value)


_COLOR, _SPREAD = BeforeValidator(_read_color), BeforeValidator(_spread)
Vector = tuple[float, float, float]
Color = Annotated[Vector, _COLOR]
Size = Annotated[Vector, _SPREAD]


def declaration(field: FieldInfo) -> Declaration:
    return next(item for item in field.metadata if isinstance(item, Declaration))


def allowed(field: FieldInfo) -> str:
    """The values that a setting takes, in words."""
    declared = declaration(field)
    if get_origin(field.annotation) is Literal:
        return "one of " + ", ".join(repr(choice) for choice in get_args(field.annotation))
    forms: dict[Any, str] = {float: "a number", int: "a whole number", bool: "true or false", Vector: "three numbers"}
    form = declared.form or forms[field.annotation]
    if _COLOR in field.metadata:
        form = "'#rrggbb', or one or three linear values"
    elif _SPREAD in field.metadata:
        form = "one or three numbers"
    limits = "" if declared.low is None else f" from {declared.low:,.10g} to {declared.high:,.10g}"
    return f"{form}{limits} {declared.unit}".rstrip()


@functools.cache
def _ranges(kind: type["Settings"], of_vectors: bool) -> dict[str, tuple[Any, Any]]:
    found = {
        name: declaration(it) for name, it in kind.model_fields.items() if it.annotation == Vector or not of_vectors
    }
    return {name: (it.low, it.high) for name, it in found.items() if it.low is not None}


def _plain_vector(kind: type["Settings"], name: str, value: Any) -> Vector | None:
    """What pydantic would make of three good numbers, in a third of the time. Games assign thousands in a frame."""
    if type(value) in (tuple, list) and len(value) == 3 and (limits := _ranges(kind, True).get(name)):  # type: ignore[arg-type]
        (low, high), (x, y, z) = limits, value
        plain = type(x) in _PLAIN and type(y) in _PLAIN and type(z) in _PLAIN
        if plain and low <= x <= high and low <= y <= high and low <= z <= high:
            return float(x), float(y), float(z)
    return None


if TYPE_CHECKING:
    # A type checker would give each subclass of a pydantic model a constructor with no positional arguments.
    class BaseModel:
        model_fields: ClassVar[dict[str, FieldInfo]]
        __pydantic_private__: dict[str, Any]

else:
    from pydantic import BaseModel


class Settings(BaseModel):
    """An object whose settings are checked when it is made and whenever one is assigned."""

    model_config = ConfigDict(
        extra="forbid", validate_assignment=True, allow_inf_nan=False, arbitrary_types_allowed=True, defer_build=True
    )
    positional: ClassVar[tuple[str, ...]] = ()
    bears_on_media: ClassVar[bool] = True  # whether assigning to one may change what a world's media need
    _revision: int = 0

    def __init__(self, /, *values: Any, **named: Any) -> None:
        given = dict(zip(self.positional, values, strict=False))
        if len(given) < len(values) or given.keys() & named.keys():
            order = ", ".join(self.positional) or "nothing"
            raise TypeError(f"{type(self).__name__} takes {order} by position, once each; name the other settings")
        try:
            super().__init__(**given, **named)
        except ValidationError as error:
            raise self._explain(error) from None
        self._check()
        self.__pydantic_private__["_revision"] = next(_revisions)

    def __setattr__(self, name: str, value: Any) -> None:
        global assignments
        with turns.turn.lock:
            before = self.__dict__.get(name)
            try:
                if (plain := _plain_vector(type(self), name, value)) is None:
                    super().__setattr__(name, value)
                else:
                    self.__dict__[name] = plain
                self._check()
            except ValueError as error:
                if name in self.__dict__:
                    self.__dict__[name] = before
                raise (self._explain(error) if isinstance(error, ValidationError) else error) from None
            self.__pydantic_private__["_revision"] = next(_revisions)
            assignments += self.bears_on_media
            self._assigned(name)

    # Two smokes with equal settings are still two smokes.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @property
    def revision(self) -> int:
        """A number that no other object has, and that changes with every assignment."""
        return self.__pydantic_private__["_revision"]

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        return type(self)(**{**self.__dict__, **changes})

    def _assigned(self, name: str) -> None:
        """Subclasses hear of each assignment here."""

    def _check(self) -> None:
        """Subclasses refuse combinations of settings here, with `_refuse`."""

    def _check_bounds(self, bounds: tuple[Vector, Vector] | None) -> None:
        if bounds and not (np.diff(bounds, axis=0).min() >= 1e-4 and np.abs(bounds).max() <= MAX_COORDINATE):
            raise self._refuse("bounds", "high must exceed low by 0.1 mm on every axis, within 10,000 km of zero")

    def _refuse(self, key: str, problem: str) -> SettingError:
        return SettingError(type(self).__name__, key, problem)

    @field_validator("*")
    @classmethod
    def _within_range(cls, value: Any, info: ValidationInfo) -> Any:
        if limits := _ranges(cls, False).get(str(info.field_name)):  # type: ignore[arg-type]
            for number in value if isinstance(value, tuple) else (value,):
                if isinstance(number, (int, float)) and not limits[0] <= number <= limits[1]:
                    raise ValueError("out of range")
        return value

    def _explain(self, error: ValidationError) -> SettingError:
        # A misspelt key also shows up as a missing one, and is the better clue.
        first = min(error.errors(), key=lambda item: item["type"] == "missing")
        key, fields = str(first["loc"][0]), type(self).model_fields
        cause = first.get("ctx", {}).get("error")
        if key not in fields:
            hint = "".join(f"did you mean {near!r}? " for near in difflib.get_close_matches(key, fields, n=1))
            return self._refuse(key, f"no such setting; {hint}The settings are {', '.join(fields)}")
        if isinstance(cause, SettingError):
            return self._refuse(key if cause.key == key else f"{key}.{cause.key}", cause.problem)
        if first["type"] == "missing" and len(first["loc"]) == 1:
            return self._refuse(key, f"is required; it takes {allowed(fields[key])}")
        return self._refuse(key, f"must be {allowed(fields[key])}, not {first['input']!r:.80}")
