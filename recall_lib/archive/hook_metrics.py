"""Collects the queries and scores that memory hooks keep in their short-lived session caches."""

import hashlib
import json
import sqlite3
from pathlib import Path

from recall_lib import dates, limits
from recall_lib.archive.database import transaction
from recall_lib.errors import Notice, RecallError
from recall_lib.files import read_text
from recall_lib.settings import Settings

_PREFIX = "wt-memory-session-"


def flag_file(settings: Settings) -> Path:
    """Collection is on while this file exists."""
    return settings.home / "collect-hook-metrics"


def collect(db: sqlite3.Connection, settings: Settings, notices: list[Notice]) -> None:
    if not flag_file(settings).exists():
        return
    import tempfile

    from recall_lib.archive.redaction import mask

    for path in sorted((settings.metrics_dir or Path(tempfile.gettempdir())).glob(f"{_PREFIX}*.json")):
        session = path.stem.removeprefix(_PREFIX)
        if not db.execute("SELECT 1 FROM transcripts WHERE session = ?", (session,)).fetchone():
            continue
        try:
            records = json.loads(read_text(path, 16 * limits.MIB)).get("_metrics", [])
            bodies = [json.dumps(record | {"query": mask(record.get("query") or "")}) for record in records]
        except (RecallError, ValueError, TypeError, AttributeError, RecursionError):
            notices.append(Notice("bad_metrics_cache", f"{path} is not a metrics cache and was skipped."))
            continue
        with transaction(db):
            for record, body in zip(records, bodies, strict=True):
                key = int.from_bytes(hashlib.sha256(body.encode()).digest()[:8], signed=True)
                at = dates.from_iso(str(record.get("ts")))
                db.execute("INSERT OR IGNORE INTO hook_metrics VALUES (?, ?, ?, ?)", (session, key, at, body))
