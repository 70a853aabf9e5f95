"""Which side each session is on, and which pairs gave the agent no fair chance, or no need, to read."""

import json
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from recall_lib.index.entries import ALREADY_LOADED
from recall_lib.index.history import LISTED
from recall_lib.stages.index_entries import targets_of
from recall_lib.stages.recall import RECALLED
from recall_lib.stages.tables import rows_of

NO_TARGET_YET = "target_did_not_exist"
_NEVER = np.iinfo(np.int64).max
_Item = TypeVar("_Item")


def newest_on_each_side(
    items: Sequence[_Item], starts: Sequence[int], cutoff: int | None, count: int | None
) -> list[_Item]:
    """`items` is oldest first, and so is the result."""
    before = sum(start < cutoff for start in starts) if cutoff is not None else 0
    return [item for side in (items[:before], items[before:]) for item in (side[-count:] if count else side)]


class Chances:
    """When each entry could have been followed. Sessions and entries are known by their row numbers."""

    def __init__(self, sessions: pd.DataFrame, calls: pd.DataFrame, entries: pd.DataFrame, cutoff: int | None) -> None:
        self.starts = sessions["started_at"].to_numpy()
        self.baseline = self.starts < cutoff if cutoff is not None else np.zeros(len(sessions), dtype=bool)
        self._session_numbers = pd.Index(sessions["session_id"])
        self._entries = entries
        first, last = self._proof_from_reads(calls, dict(rows_of(sessions, "session_id", "started_at")))
        targets = entries["target"].tolist()
        self.created = np.minimum(
            entries["created_at"].to_numpy(), np.array([first.get(t, _NEVER) for t in targets], int)
        )
        deleted = np.maximum(entries["deleted_at"].to_numpy(), np.array([last.get(t, 0) for t in targets], int))
        self.deleted = np.where(entries["deleted_at"].to_numpy() > 0, deleted, _NEVER)
        self._listing_of, listings = pd.factorize(entries["listing"])
        self._listed_cache: dict[int, np.ndarray] = {}
        self._states = [self._states_by_session(json.loads(listing)) for listing in listings]

    def assess(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """The pairs of these sessions, with `session`, `file`, `baseline`, `recalled` and `excluded` added."""
        session = self._session_numbers.get_indexer(pd.Index(pairs["session_id"]))
        pairs, session = pairs[session >= 0], session[session >= 0]
        entry, start = pairs["entry"].to_numpy(), self.starts[session]
        state = np.array(self._states, dtype=object)[self._listing_of[entry], session] if len(pairs) else np.array([])
        recorded = pairs["recorded"].to_numpy()
        state = np.where(recorded != "", recorded, state)
        reason = np.where((state != LISTED) & ~self.baseline[session], state, "").astype(object)
        reason[(start < self.created[entry]) | (start > self.deleted[entry])] = NO_TARGET_YET
        always_loaded = self._entries["excluded"].to_numpy() == ALREADY_LOADED
        reason[pairs["loaded"].to_numpy() | always_loaded[entry]] = ALREADY_LOADED
        assessed: pd.DataFrame = pairs.assign(
            session=session,
            file=pd.factorize(self._entries["target"])[0][entry],
            baseline=self.baseline[session],
            recalled=pairs["outcome"].isin(RECALLED).to_numpy(),
            excluded=pd.Series(reason, index=pairs.index, dtype=object),
        )
        return assessed

    def existed(self, entry: int) -> np.ndarray:
        """For each session: whether the entry's target existed."""
        return np.asarray((self.starts >= self.created[entry]) & (self.starts <= self.deleted[entry]))

    def offered(self, entry: int) -> np.ndarray:
        """For each session: whether it had the index, with this entry in it, and the target existed."""
        return np.asarray(self.existed(entry) & ~self.baseline & self._listed(self._listing_of[entry]))

    def _listed(self, listing: int) -> np.ndarray:
        if listing not in self._listed_cache:
            self._listed_cache[listing] = self._states[listing] == LISTED
        return self._listed_cache[listing]

    def _states_by_session(self, listing: list[tuple[int, str]]) -> np.ndarray:
        instants, states = zip(*(listing or [(0, LISTED)]), strict=True)
        return np.array(states, dtype=object)[np.maximum(np.searchsorted(instants, self.starts, side="right") - 1, 0)]

    def _proof_from_reads(self, calls: pd.DataFrame, starts: dict[str, int]) -> tuple[dict[str, int], dict[str, int]]:
        """The first and last session to read each target. A shell pattern is matched today, and so proves nothing."""
        targets = targets_of(self._entries)
        first: dict[str, int] = {}
        last: dict[str, int] = {}
        reads = calls[calls["action"].isin(["read", "load"]) & (calls["via"] != "pattern")]
        for session, path in rows_of(reads, "session_id", "path"):
            for target in targets.of(path):
                first[target] = min(first.get(target, _NEVER), starts[session])
                last[target] = max(last.get(target, 0), starts[session])
        return first, last
