"""A made-up project with planted behaviour, to show the product without touching the user's data."""
