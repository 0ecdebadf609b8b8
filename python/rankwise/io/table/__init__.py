"""Stage 2: a table of typed cells, with its header found and its columns and rows chosen."""
