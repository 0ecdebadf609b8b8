"""The two data types, `Rankings` and `Pairwise`, and what they are built from."""
