"""Tells each world which of its clouds were assigned to, so that a frame need not ask thousands of them."""

import weakref

from fogbank.settings import Settings

_inboxes: "weakref.WeakSet[Inbox]" = weakref.WeakSet()


class Inbox:
    def __init__(self) -> None:
        self.followed: set[Settings] = set()
        self.edits: dict[Settings, set[str]] = {}  # the names that were assigned
        _inboxes.add(self)

    def forget(self, thing: Settings) -> None:
        self.followed.discard(thing)
        self.edits.pop(thing, None)


class Followed(Settings):
    def _assigned(self, name: str) -> None:
        for inbox in _inboxes:
            if self in inbox.followed:
                inbox.edits.setdefault(self, set()).add(name)
