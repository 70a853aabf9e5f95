"""The events that a transcript is read into. They name no record shape, so another agent's reader can emit them too."""

import json
from typing import Any, Final, NamedTuple

PROMPT: Final = "prompt"
"""What the human typed (in a subagent's thread: its task). `name` is the slash command, "queued" or empty."""
DRAFT: Final = "draft"
"""Text typed while the agent worked. Loading a session turns it into a prompt if it is the only trace of one."""
WITHDRAWAL: Final = "withdrawal"
"""The human took back the drafts that were waiting."""
REPLY: Final = "reply"
"""The agent's text. `name` is the model."""
CALL: Final = "call"
"""A tool call. `name` is the tool, `ref` its id, `data` its arguments with long values cut."""
RESULT: Final = "result"
"""The outcome of call `ref`. `name` is "ok" or "error"; `text` is the paths that a search listed, one a line."""
PLAN: Final = "plan"
"""A plan. `ref` is the file that it was read from, if any."""
CONTEXT: Final = "context"
"""Something that entered the context unasked. `name` says what, `ref` is its file (for a skill: see `access`)."""
HOOK: Final = "hook"
"""A hook ran or injected `text`. `name` is the hook, `ref` its tool call; `data` has event, status and more."""
COMPACTION: Final = "compaction"
"""The context was compacted. `name` is the trigger, `size` the tokens before."""
SUMMARY: Final = "summary"
"""The model's summary after a compaction."""
NOTICE: Final = "notice"
"""A user record that is no prompt: a notification, a teammate, a `!` command, an interrupt, a rejection."""
TITLE: Final = "title"
"""A title of the session. `name` is "custom", "ai" or "summary"."""
PULL_REQUEST: Final = "pull_request"
"""`ref` is the number, `name` the repository, `text` the URL."""
FILE_VERSION: Final = "file_version"
"""The harness kept a backup of the edited file `ref`."""


class Access(NamedTuple):
    """What an event did with a path. The path is absolute and in the form of `paths.absolute`, or a URL."""

    action: str
    """read, edit, search (aimed at the path), search_from (the folder that its output is relative to), load."""
    path: str
    via: str
    """tool, shell, skill, web, mention or harness."""


class Event(NamedTuple):
    key: int
    """Equal for every copy of the event within a conversation."""
    record: int | None
    """Equal only for copies of the same record, in any file: this is how forks are found."""
    kind: str
    line: int
    at: int | None
    agent: str
    """Empty in the main thread."""
    cwd: str = ""
    name: str = ""
    ref: str = ""
    reply: int | None = None
    """Shared by the calls and text of one API reply."""
    size: int = 0
    """The length in characters before anything was cut (for calls and results: bytes as recorded)."""
    tokens: int | None = None
    """On replies and calls: the tokens of context that the model was given."""
    text: str = ""
    data: str = ""
    """A JSON object, or empty; `details` decodes it."""
    access: str = ""
    """A JSON list, or empty; `accesses` decodes it."""

    def details(self) -> dict[str, Any]:
        return json.loads(self.data) if self.data else {}

    def accesses(self) -> list[Access]:
        return [Access(*item) for item in json.loads(self.access)] if self.access else []


Row = tuple[Any, ...]
"""An event's fields as a plain tuple, which is several times quicker to make and to pass between processes."""
