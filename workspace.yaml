load_from:
  - python_module: recall_dagster
