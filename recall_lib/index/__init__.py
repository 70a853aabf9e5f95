"""Memory indexes: reading their entries, finding them in a project, and their history."""
