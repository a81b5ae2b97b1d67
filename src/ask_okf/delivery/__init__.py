"""Ways to deliver one package to a client that cannot take it whole, and to recreate it later."""
