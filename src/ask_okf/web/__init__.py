"""The reader's pages, and static exports of packages and bundles."""
