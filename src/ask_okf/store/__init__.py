"""Where snapshots are kept, and the log that says which of them are served."""
