"""The stages a day at a time, with their results kept as Parquet. Dagster's assets are thin wrappers round this."""
