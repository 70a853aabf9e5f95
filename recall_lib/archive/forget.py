"""Removing sessions for good."""

import shutil
import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from recall_lib import dates
from recall_lib.archive.database import transaction
from recall_lib.archive.sessions import Session, Transcript, find_session, list_transcripts, merge, under_sources
from recall_lib.archive.writer import next_revision
from recall_lib.errors import RecallError
from recall_lib.settings import Settings


class Selection(NamedTuple):
    sessions: list[Session]
    transcripts: list[Transcript]
    """Those to forget wherever else they turn up."""
    sources: Sequence[Path]
    before: int | None


def select(
    db: sqlite3.Connection, names: Sequence[str] = (), sources: Sequence[Path] = (), before: int | None = None
) -> Selection:
    transcripts = list_transcripts(db, None)
    everything = merge(db, transcripts)
    sessions = {session.id: session for session in (find_session(everything, name) for name in names)}
    doomed = []
    if before is not None:
        sessions |= {session.id: session for session in everything if session.started_at < before}
        doomed += [part for part in transcripts if part.started_at is not None and part.started_at < before]
    doomed += [part for session in sessions.values() for part in session.threads + session.subagents]
    for source in sources:
        if not (found := list_transcripts(db, [source])):
            raise RecallError(f"Nothing in the archive came from {source}. `recall doctor` lists the sources.")
        sessions |= {session.id: session for session in merge(db, found)}
    return Selection(list(sessions.values()), doomed, sources, before)


def forget(db: sqlite3.Connection, settings: Settings, selection: Selection) -> None:
    """Remove the selection from the archive and from all that was made from it, and keep sync from restoring it."""
    db.execute("PRAGMA secure_delete = ON")
    remember = "INSERT OR IGNORE INTO forgotten "
    with transaction(db):
        for part in selection.transcripts:
            db.execute(remember + "VALUES ('session', ?)", (part.session or part.path,))
            db.execute(remember + "SELECT 'file', path FROM files WHERE transcript = ?", (part.id,))
            # A draft has no record of its own, but a fork copies it all the same.
            identities = "SELECT 'record', coalesce(record, key) FROM events WHERE transcript = ?"
            db.execute(f"{remember}{identities} AND (record IS NOT NULL OR kind = 'draft')", (part.id,))
            db.execute("DELETE FROM files WHERE transcript = ?", (part.id,))
        for source in selection.sources:
            # Only the files are barred: the same sessions may rightly be in the archive from another source.
            where, values = under_sources([source])
            db.execute(f"{remember}SELECT 'file', path FROM files WHERE {where}", values)
            db.execute(f"DELETE FROM files WHERE {where}", values)
            db.execute("DELETE FROM snapshots WHERE scope = ?", (replace(settings, transcripts=(source,)).scope,))
        if selection.before is not None:
            db.execute(remember + "VALUES ('before', ?)", (min(selection.before, dates.now()),))
            db.execute("DELETE FROM snapshots WHERE taken_at < ?", (selection.before,))
        placeless = "SELECT id FROM transcripts EXCEPT SELECT transcript FROM files"
        db.execute(f"DELETE FROM events WHERE transcript IN ({placeless})")
        db.execute(f"DELETE FROM transcripts WHERE id IN ({placeless})")
        db.execute("DELETE FROM hook_metrics WHERE session NOT IN (SELECT session FROM transcripts)")
        next_revision(db)
    _delete_made_from_archive(settings)
    # Deleted text lingers in free pages and in the write-ahead log until both are rewritten.
    db.execute("VACUUM")
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise RecallError(
            "Forgotten, but another recall has the archive open, and old text stays on disk until it ends."
        )


def _delete_made_from_archive(settings: Settings) -> None:
    for folder in (settings.derived, settings.dagster_homes, settings.folder / "sources"):
        if folder.exists():
            shutil.rmtree(folder)
    for pattern in ("report.*", "*.html"):
        for file in settings.folder.glob(pattern):
            file.unlink()
