"""Tables too large to hold: their parts are counted one by one, here or on the workers of a cluster."""
