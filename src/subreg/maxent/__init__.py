"""Maximum-entropy scorers of words and of trees, and their fitting."""
