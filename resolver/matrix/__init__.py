"""The files of data/ are read into values here. The rules that use them are in `compat`."""
