"""Source files and settings become a snapshot's files; a Corpus reads those files back."""
