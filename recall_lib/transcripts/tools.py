"""What Claude Code's tools do with paths, and what is worth keeping of their results."""

import re
from typing import Any

from recall_lib import limits
from recall_lib.transcripts import paths
from recall_lib.transcripts.events import Access
from recall_lib.transcripts.records import string
from recall_lib.transcripts.shell import shell_accesses

_EDITORS = {"Edit", "MultiEdit", "Write", "NotebookEdit"}
_PLAN_FILE = re.compile(r"(?:/\.?plans/[^/]+|/(?:[^/]*[-_. ])?plan(?:[-_. ][^/]*)?)\.md$", re.IGNORECASE)
_COUNTED_ID = re.compile(r"|call_\d{1,4}|[\w.]+:\d+")
_LINE_NUMBER = re.compile(r"^ *\d+[→\t]", re.MULTILINE)
# The path that starts a line of output: alone, before grep's `:` or `-12-`, or after the columns of `ls -l`.
_LISTED = re.compile(
    r"^[ \t]*+(?:[-dl][-rwxsStT@+.]{9,10} (?:\s*+\S++){7} |- )?"
    r"((?:[A-Za-z]:[\\/])?[^\s:\"'<>|*?=;#(){}\[\]][^\n\r\t:\"<>|*?=;{}]{0,400}+)(:?)",
    re.MULTILINE,
)
_CONTEXT_LINE = re.compile(r"(.+?\.\w{1,10})-\d+-")
_PATH_LIKE = re.compile(r"[^ ,]*\.[A-Za-z]\w{0,9}|[^ ,/\\]*[/\\][^,]*\.[A-Za-z]\w{0,9}|[\w.-]*(?:/[\w.-]+)+")


def tool_accesses(tool: str, arguments: dict[str, Any], cwd: str) -> list[Access]:
    if tool in ("Bash", "PowerShell"):
        return shell_accesses(string(arguments, "command"), cwd, powershell=tool == "PowerShell")
    if tool in _EDITORS or tool in ("Read", "NotebookRead"):
        path = string(arguments, "file_path") or string(arguments, "notebook_path")
        return [Access("edit" if tool in _EDITORS else "read", paths.absolute(path, cwd), "tool")] if path else []
    if tool in ("Grep", "Glob", "LS"):
        base = paths.absolute(string(arguments, "path") or ".", cwd)
        pattern = string(arguments, "pattern" if tool == "Glob" else "glob")
        # Grep's `glob` without a folder in it filters names at any depth, and so aims nowhere.
        aim = paths.fixed_part(paths.absolute(pattern, base)) if tool == "Glob" or "/" in pattern else base
        return [Access("search", aim, "tool"), Access("search_from", cwd, "tool")]
    if tool == "Skill" and (name := string(arguments, "skill") or string(arguments, "command")):
        return [Access("read", paths.SKILL + name.strip().lstrip("/"), "skill")]
    if tool == "WebFetch" and paths.is_url(url := string(arguments, "url")):
        return [Access("read", url, "web")]
    return []


def call_identity(tool_id: str, arguments: str, record: str) -> str:
    """Equal for the copies of one call. Anthropic's ids are unique; other providers count from 0 again and again."""
    if tool_id.startswith("toolu_"):
        return tool_id
    return f"{tool_id}{arguments}{record if _COUNTED_ID.fullmatch(tool_id) else ''}"


def is_plan_file(path: str) -> bool:
    return path[-3:].lower() == ".md" and _PLAN_FILE.search(path) is not None


def file_text(output: str) -> str:
    """A file's text from the result of reading it."""
    return _LINE_NUMBER.sub("", output.partition("<system-reminder>")[0]).strip()


def listed_paths(output: str) -> list[str]:
    """The paths in a search's output, as printed. The text that it matched is dropped."""
    found: dict[str, None] = {}
    folder = ""
    for start, colon in dict.fromkeys(_LISTED.findall(output)) if ":\n" not in output else _listing_of_folders(output):
        name = start.rstrip()
        if "-" in name and (context := _CONTEXT_LINE.match(name)):
            name = context[1]
        if colon == "folder":
            folder = name + "/"
        elif _PATH_LIKE.fullmatch(name):
            found[name if colon or "/" in name else folder + name] = None
            if len(found) == limits.LISTED_PATHS:
                break
    return list(found)


def _listing_of_folders(output: str) -> list[tuple[str, str]]:
    """Like `_LISTED.findall`, and marks the `folder:` headings that `ls -R` prints at the start of a paragraph."""
    lines = []
    for line in _LISTED.finditer(output):
        opens = line.start() == 0 or output[line.start() - 2 : line.start()] == "\n\n"
        heading = opens and line[2] and output[line.end() : line.end() + 1] == "\n" and " " not in line[1]
        lines.append((line[1], "folder" if heading else line[2]))
    return lines
