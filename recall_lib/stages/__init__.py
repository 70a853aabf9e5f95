"""The six stages, as functions over the tables of `tables.py`. The command line and Dagster call the same ones."""
