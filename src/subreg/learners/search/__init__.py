"""What the searches for constraints share: the greedy loop, classes, and significance."""
