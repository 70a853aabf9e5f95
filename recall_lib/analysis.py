"""Runs the stages in memory, as the command line does."""

import sqlite3
from collections.abc import Sequence

from recall_lib import dates
from recall_lib.archive.sessions import damage_notices, list_transcripts, merge, no_sessions, without_sessions
from recall_lib.errors import Notice, RecallError
from recall_lib.index.catalogue import load_catalogue, nothing_to_measure, require_index
from recall_lib.matching import project_files
from recall_lib.settings import Settings
from recall_lib.stages import tables
from recall_lib.stages.fair_chance import newest_on_each_side
from recall_lib.stages.index_entries import index_entries
from recall_lib.stages.recall import recall
from recall_lib.stages.relevance import relevance
from recall_lib.stages.report import Analysis, cutoff
from recall_lib.stages.sessions import sessions
from recall_lib.stages.tool_calls import tool_calls
from recall_lib.stages.topics import topics

# Events are by far the largest table, so only this many sessions' are held at a time.
_SESSIONS_AT_ONCE = 500


def analyse(db: sqlite3.Connection, settings: Settings, notices: Sequence[Notice] = (), *, since: int = 0) -> Analysis:
    """Stages 1 to 5 over the archive as it is. `since` leaves out earlier sessions, but for the baseline."""
    catalogue = load_catalogue(settings)
    require_index(catalogue, settings)
    if problem := nothing_to_measure(catalogue):
        raise RecallError(problem)
    transcripts = list_transcripts(db, settings.transcripts)
    everything = merge(db, transcripts)
    if not everything:
        raise no_sessions(settings, transcripts)
    files = project_files(db, settings)
    entries = index_entries(db, catalogue, settings, files)
    if everything[-1].started_at < since:
        raise RecallError(f"No session has started since {dates.day(since)}. Try `--since all`.")
    instant = cutoff(settings, entries.about)
    available = [s for s in everything if s.started_at >= since or s.started_at < (instant or 0)]
    starts = [session.started_at for session in available]
    chosen = newest_on_each_side(available, starts, instant, settings.sessions)
    folders = {session.cwd for session in everything}
    parts = []
    for at in range(0, len(chosen), _SESSIONS_AT_ONCE):
        session_table, events = sessions(db, chosen[at : at + _SESSIONS_AT_ONCE], folders, files)
        calls = tool_calls(session_table, events, files)
        words = topics(session_table, events, settings.topics, files)
        scores = relevance(session_table, words, entries.table, settings.threshold, settings.topics)
        parts.append((session_table, calls, words, recall(scores, calls, words, entries.table, settings)))
    kinds = (tables.SESSIONS, tables.TOOL_CALLS, tables.TOPICS, tables.RECALL)
    session_table, calls, words, pairs = (kind.join(part[at] for part in parts) for at, kind in enumerate(kinds))
    parts.clear()
    covered = without_sessions(transcripts, set(everything) - set(chosen))
    skipped = sum(transcript.skipped for transcript in covered)
    notices = [*notices, *damage_notices(covered)]
    return Analysis(settings, files, entries, session_table, calls, words, pairs, len(available), skipped, notices)
