"""Items, tier projections and automata, laid out once and written as SVG, PNG or PDF."""
