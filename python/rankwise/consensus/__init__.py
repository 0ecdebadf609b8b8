"""The exact Kemeny consensus, its distance bounds and its proofs."""
