"""The files that a lock can be written as, one module each."""
