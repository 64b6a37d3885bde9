"""Tells each world which of its clouds and meshes were assigned to, so that a frame need not ask thousands of them."""

import weakref

from fogbank.settings import Settings

_inboxes: "list[weakref.ref[Inbox]]" = []  # a WeakSet takes longer to walk than an assignment does


class Inbox:
    def __init__(self) -> None:
        global _inboxes
        self.followed: set[Settings] = set()
        self.edits: dict[Settings, set[str]] = {}  # the names that were assigned
        _inboxes = [*(other for other in _inboxes if other()), weakref.ref(self)]

    def forget(self, thing: Settings) -> None:
        self.followed.discard(thing)
        self.edits.pop(thing, None)


class Followed(Settings):
    def _assigned(self, name: str) -> None:
        for reference in _inboxes:
            if (inbox := reference()) and self in inbox.followed:
                if self in inbox.edits:
                    inbox.edits[self].add(name)
                else:
                    inbox.edits[self] = {name}
