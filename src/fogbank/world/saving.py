"""Writes an outline as TOML, over the text that it came from, whose comments and layout stay."""

import difflib
import re
import secrets
import tomllib
from typing import Any

import tomlkit
from tomlkit.items import AoT

from fogbank.world.outline import ABSENT, Outline, find, put
from fogbank.world.tracks import Route

_HEADER = re.compile(r"\s*\[\[?[^\[\],=]+\]\]?\s*(#.*)?")


def plain_text(outline: Outline) -> str:
    """A line for each key at the top. It is quick to make, and not meant for people."""
    return "".join(f"{_key(key)} = {inline(value)}\n" for key, value in outline.items())


def edited_text(text: str, outline: Outline) -> str:
    """`text`, changed only where it differs from `outline`. A comment over a table goes if that table does."""
    ending = "\r\n" if "\r\n" in text else "\n"
    tag = f" #{secrets.token_hex(8)}:"
    lifted, comments = _lift_comments(text.replace("\r\n", "\n").removesuffix("\n"), tag)
    try:
        top, *tables = re.split(rf"(?m)^(?=.*{tag})", lifted + "\n")
        edited = _put_back(_edit_in_parts(top, tables, tomllib.loads(text), outline), tag, comments)
        faithful = tomllib.loads(edited) == outline
    except (ValueError, LookupError, tomlkit.exceptions.TOMLKitError):
        faithful = False
    if not faithful:
        raise ValueError("its tables are laid out in a way that these changes cannot be written into")
    return edited.replace("\n", ending)


def _lift_comments(text: str, tag: str) -> tuple[str, list[str]]:
    """Number each header with a tag, and take out the comment over it, which to tomlkit ends the table before."""
    lines: list[str] = []
    comments: list[str] = []
    for line in text.split("\n"):
        if _HEADER.fullmatch(line):
            first = len(lines)
            while first and lines[first - 1].lstrip().startswith("#"):
                first -= 1
            line += f"{tag}{len(comments)}"
            comments.append("".join(f"{comment}\n" for comment in lines[first:]))
            del lines[first:]
        lines.append(line)
    return "\n".join(lines), comments


def _edit_in_parts(top: str, tables: list[str], old: Outline, new: Outline) -> str:
    """tomlkit takes minutes over hundreds of tables, so each that stands alone is edited alone.

    The last in each parent stays with the rest, for new ones to follow.
    """
    alone, rest, parents = [], [], set()
    for table in reversed(tables):
        path = _path_if_whole(table, old)
        if path[1:] and path[:-1] in parents and isinstance(wanted := find(new, path), dict):
            alone.append(_edit(table, put({}, path, wanted)))
            new = put(new, path, ABSENT)
        else:
            rest.append(table)
            parents.add(path[:-1])
    return _edit(top + "".join(reversed(rest)), new) + "".join(alone)


def _path_if_whole(table: str, outline: Outline) -> Route:
    """The key of a header whose own lines hold all that is under it, and otherwise nothing."""
    try:
        inner, own = tomllib.loads(table.partition("\n")[0]), tomllib.loads(table)
    except tomllib.TOMLDecodeError:  # it only looks like a header, inside a list or a string
        return ()
    path: Route = ()
    while inner and isinstance(inner, dict):
        ((name, inner),) = inner.items()
        path += (name,)
    return path if inner == {} and find(own, path) == find(outline, path) else ()


def _edit(text: str, new: Outline) -> str:
    if (old := tomllib.loads(text)) == new:
        return text
    document = tomlkit.parse(text)
    _update(document, old, new, ())
    return document.as_string().removesuffix("\n") + "\n"


def _put_back(text: str, tag: str, comments: list[str]) -> str:
    """Tables return to their order, under their comments. tomlkit itself gathers [[events]] that were apart."""
    top, *parts = re.split(rf"(?m)^(.*){tag}(\d+)", text)
    tables = sorted(zip(map(int, parts[1::3]), parts[::3], parts[2::3], strict=True))
    return top + "".join(comments[number] + header + body for number, header, body in tables)


def _at(document: Any, path: Route) -> Any:
    """Looked up afresh for each change, since tomlkit's view of a table in several pieces goes stale."""
    for name in path:
        document = document[int(name) if isinstance(document, list) else name]
    return document


def _update(document: Any, old: Outline, new: Outline, path: Route) -> None:
    for key, value in new.items():
        before = old.get(key)
        if before == value:
            continue
        if isinstance(before, dict) and isinstance(value, dict):
            _update(document, before, value, (*path, key))
        elif isinstance(before, list) and isinstance(value, list) and before and value:
            _update_list(document, before, value, (*path, key))
        else:
            _at(document, path)[key] = _item(value, (*path, key), _takes_headers(document, path))
    for key in old.keys() - new.keys():
        del _at(document, path)[key]


def _takes_headers(document: Any, path: Route) -> bool:
    """Whether a new table in this one gets a header. An effect does if the others do."""
    if path == ("effects",):
        return bool(re.search(r"(?m)^\s*\[\s*effects\s*\.", document.as_string()))
    return not path


def _update_list(document: Any, old: list[Any], new: list[Any], path: Route) -> None:
    items = _at(document, path)
    matcher = difflib.SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False)
    for change, first, end, start, stop in reversed(matcher.get_opcodes()):
        if change == "equal":
            continue
        for index, value in enumerate(new[start:stop], first):
            if index < end and isinstance(value, dict) and isinstance(old[index], dict):
                _update(document, old[index], value, (*path, str(index)))
                continue
            item = _table(value) if isinstance(items, AoT) else tomlkit.value(inline(value))
            if index < end:
                items[index] = item
            else:
                items.insert(index, item)
        for index in reversed(range(first + stop - start, end)):
            del items[index]


def _item(value: Any, path: Route, headed: bool) -> Any:
    if headed and path == ("effects",):
        effects = tomlkit.table(is_super_table=bool(value))
        effects.update({name: _table(table) for name, table in value.items()})
        return effects
    if headed and isinstance(value, dict) and path != ("quality",):
        return _table(value)
    if isinstance(value, list) and len(value) > (path != ("events",)) and isinstance(value[0], dict):
        if headed:
            return AoT([_table(table) for table in value])
        return tomlkit.value("[\n" + "".join(f"    {inline(table)},\n" for table in value) + "]")
    return tomlkit.value(inline(value))


def _table(values: Outline) -> Any:
    table = tomlkit.table(is_super_table=False)
    table.update({key: _item(value, (key,), headed=False) for key, value in values.items()})
    return table


def _key(key: str) -> str:
    return tomlkit.key(key).as_string()


def inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {inline(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    return repr(value) if type(value) in (int, float) else tomlkit.item(value).as_string()
