"""Each solver takes requirements and a target, and returns pins or a conflict."""
