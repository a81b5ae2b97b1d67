"""Check an answer against the package that it was given. No model, clock, file or network is used."""
