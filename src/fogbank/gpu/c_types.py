"""Spares a launch most of a second.

For each C type that wgpu names for the first time, cffi runs its parser over every typedef of the header again. Nearly
all of those 80 names are a known type, a pointer to one or an array of one, which need no parser.
"""

import re
from typing import Any

from cffi import model  # type: ignore[import-untyped]


def look_up_plain_types(ffi: Any) -> None:
    parser = ffi._parser
    parse = parser.parse_type

    def parse_type(text: str) -> Any:
        name, suffix = (plain[1], plain[2]) if (plain := re.fullmatch(r"(\w+) ?(\*|\[\])? ?", text)) else ("", None)
        if name in model.PrimitiveType.ALL_PRIMITIVE_TYPES:
            known = model.PrimitiveType(name)
        elif declared := parser._declarations.get(f"typedef {name}"):
            known, _ = declared
        else:
            return parse(text)
        return {None: known, "*": model.PointerType(known), "[]": model.ArrayType(known, None)}[suffix]

    parser.parse_type = parse_type
