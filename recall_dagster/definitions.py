import multiprocessing
from typing import Any

import dagster as dg

from recall_dagster import assets, checks
from recall_dagster.resources import RecallProject
from recall_dagster.schedules import refresh, weekly

# Three at once, for the three independent stages. A fork server imports pandas and Dagster once for all steps.
_EXECUTION: dict[str, Any] = {"max_concurrent": 3}
if "forkserver" in multiprocessing.get_all_start_methods():
    _EXECUTION["start_method"] = {"forkserver": {"preload_modules": ["recall_dagster"]}}

defs = dg.Definitions(
    assets=[
        *(assets.sessions, assets.tool_calls, assets.index_entries, assets.topics),
        *(assets.relevance, assets.recall, assets.report, assets.memory_metrics, assets.snapshot),
    ],
    asset_checks=[checks.has_measurable_entry, checks.no_suspect_zero],
    jobs=[refresh],
    schedules=[weekly],
    resources={"project": RecallProject()},
    executor=dg.multiprocess_executor.configured(_EXECUTION),
)
