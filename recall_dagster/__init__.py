"""The recall pipeline in Dagster."""

import warnings

import dagster as dg

# `backfill_policy` is in beta; the dependency's upper bound guards against changes to it.
warnings.filterwarnings("ignore", category=dg.BetaWarning)

from recall_dagster.definitions import defs  # noqa: E402

__all__ = ["defs"]
