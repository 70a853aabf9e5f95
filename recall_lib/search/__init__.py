"""Searching and browsing the archive. A lexical search imports nothing heavy: an agent waits for it mid-turn."""
