"""The archive: one SQLite file for each project, and the only copy of sessions that Claude Code has deleted."""
