"""The workbench in the browser. It calls the public API alone, and holds no linguistic logic."""
