"""Claude Code's transcripts. No other package knows their record shapes; the rest work on `events.Event`."""
