"""The profile for any bundle in a store. Its assisted input is the brief."""
