"""The Claude Code plugin: turning it on and off, and its hooks. Its files are in `plugin/` of the repository."""
