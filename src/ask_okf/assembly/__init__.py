"""A question, a corpus and a budget give a package. There is no clock, file or network here."""
