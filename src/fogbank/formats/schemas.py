"""JSON, and the words for a document that does not fit its schema."""

import json
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")


def load_json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except RecursionError:
        raise ValueError("its JSON is nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"it is not valid JSON: {error}") from None


def validated(schema: TypeAdapter[T], document: Any, kind: str) -> T:
    try:
        return schema.validate_python(document)
    except ValidationError as error:
        raise misfit(error, f"a valid {kind}") from None


def misfit(error: ValidationError, wanted: str) -> ValueError:
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"]))
    return ValueError(f"it is not {wanted}{where and ' at '}{where:.200}: {first['msg']}")
