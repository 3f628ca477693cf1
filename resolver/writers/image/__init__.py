"""The recipe of a container image, from a lock: one plan, which is written as a Dockerfile or for Apptainer."""
