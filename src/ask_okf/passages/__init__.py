"""A Document becomes passages and the references between them. Nothing here knows a file format."""
