"""Names and paths in, models out. The package exports all of this."""
