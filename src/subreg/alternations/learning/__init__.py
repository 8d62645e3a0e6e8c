"""The search for the shortest rules that turn underlying forms into surface forms."""
