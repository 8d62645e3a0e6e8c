"""What a constraint is, and how it is written: classes, factors, one parser and one printer."""
