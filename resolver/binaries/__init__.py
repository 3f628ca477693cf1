"""Reading compiled libraries, ELF and DLL: their GPU code, the libraries that they need, and their symbols.

The files are read directly, since general libraries take 10 s for the symbols that this reads in 0.3 s, and none
reads NVIDIA's fatbins.
"""
