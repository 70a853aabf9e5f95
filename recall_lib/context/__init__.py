"""What fills the agent's context, what it costs, and whether it is used."""
