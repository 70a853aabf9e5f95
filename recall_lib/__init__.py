"""recall's public Python API. Everything else in this package may change between releases."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recall_lib.api import build_report
    from recall_lib.errors import RecallError
    from recall_lib.index.entries import IndexEntry, read_index
    from recall_lib.report_model import Report
    from recall_lib.transcripts.calls import ToolCall, extract_tool_calls

__all__ = ["IndexEntry", "RecallError", "Report", "ToolCall", "build_report", "extract_tool_calls", "read_index"]

# Loaded on first use: hooks import this package on every turn, and must not pay for pandas or pydantic.
_HOMES = {
    "IndexEntry": "index.entries",
    "RecallError": "errors",
    "Report": "report_model",
    "ToolCall": "transcripts.calls",
    "build_report": "api",
    "extract_tool_calls": "transcripts.calls",
    "read_index": "index.entries",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'recall_lib' has no attribute {name!r}")
    return getattr(import_module(f"recall_lib.{_HOMES[name]}"), name)
