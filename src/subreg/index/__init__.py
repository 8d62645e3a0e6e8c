"""The path index, the tries of wider factors, and the searches through them."""
