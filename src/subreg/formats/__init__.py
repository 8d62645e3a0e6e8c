"""One reader, and where needed one writer, for each file format."""
