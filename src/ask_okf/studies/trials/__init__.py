"""Fixed-evidence trials: several models answer from the same frozen packages, and every attempt is kept."""
