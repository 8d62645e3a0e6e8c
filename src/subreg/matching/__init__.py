"""Where items violate constraints: on the path index, on forests, and step by step."""
