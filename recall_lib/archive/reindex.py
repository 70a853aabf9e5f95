"""Reading again what still exists, and rebuilding what is derived. Nothing is deleted from the archive."""

import shutil
import sqlite3

from recall_lib.archive.ownership import cache_file
from recall_lib.archive.sync import Progress, SyncResult, sync, sync_files
from recall_lib.settings import Settings


def reindex(db: sqlite3.Connection, settings: Settings, progress: Progress | None = None) -> SyncResult:
    archived = [path for (path,) in db.execute("SELECT path FROM files ORDER BY path")]
    result = sync_files(db, archived, own=False, reread=True, progress=progress)
    cache_file(settings.home).unlink(missing_ok=True)
    new = sync(db, settings, progress=progress)
    result.files += len(new.changed - result.changed)
    result.changed |= new.changed
    result.bytes_read += new.bytes_read
    result.new_events += new.new_events
    result.notices += new.notices
    db.execute("REINDEX")
    if settings.derived.exists():
        shutil.rmtree(settings.derived)
    return result
