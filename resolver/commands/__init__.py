"""The commands, one module or folder each. They return values, and print nothing."""
