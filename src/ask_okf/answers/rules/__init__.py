"""The rules that warn, one module for each. They know English and the layout of documents, and no subject."""
