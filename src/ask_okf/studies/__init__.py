"""Studies of a bundle: retrieval measurement, fixed-evidence trials and consumer evaluation."""
