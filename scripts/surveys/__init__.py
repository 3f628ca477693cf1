"""The surveys that write data/imports.yaml and data/binaries.yaml, and the trial of locks. Linux x86_64 only."""
