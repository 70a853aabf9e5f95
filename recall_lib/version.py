"""Which code made a cached result."""

import hashlib
from functools import cache
from pathlib import Path

_COMPUTING = ("stages", "index", "transcripts", "archive", ".")


@cache
def code_version() -> str:
    """A digest of the source that computes results: no one has to remember to raise a number."""
    package = Path(__file__).parent
    digest = hashlib.sha256()
    for folder in _COMPUTING:
        for file in sorted((package / folder).glob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
