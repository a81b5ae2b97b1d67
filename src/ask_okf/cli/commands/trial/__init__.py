"""Give several models the same frozen evidence, and check and keep every answer."""
