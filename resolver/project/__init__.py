"""A project is a spec with its lock and outputs on disk."""
