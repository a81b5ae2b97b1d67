"""The search index: built once into integer arrays, so that a query only adds them up."""
