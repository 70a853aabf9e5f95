"""Results as people see them. Users' text is escaped here, and nowhere else."""
