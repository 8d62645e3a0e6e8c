"""Self-contained HTML pages, and the pieces of HTML that a notebook displays."""
