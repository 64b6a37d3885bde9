"""JSON and XML, parsed in bounded memory."""

from typing import Any
from xml.etree import ElementTree

from fogbank.formats.maps.limits import MapBudget
from fogbank.formats.schemas import load_json


def parse_json(data: bytes, budget: MapBudget) -> Any:
    # A parsed member takes tens of times the memory of its text, so members are counted by their punctuation first.
    budget.members.spend(sum(map(data.count, (b"{", b"[", b":"))))
    budget.listed.spend(data.count(b","))
    return load_json(data)


def parse_xml(data: bytes, budget: MapBudget) -> ElementTree.Element:
    budget.members.spend(data.count(b"<") + data.count(b"="))
    letters = data.replace(b"\0", b"")  # so that UTF-16 cannot hide a declaration
    if b"<!ENTITY" in letters or b"<!ATTLIST" in letters:
        raise ValueError("it declares XML entities or attribute defaults, which are not read")
    try:
        return ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"it is not valid XML: {error}") from None
