"""Static copies that any web host can serve: an archive of packages, and a bundle as a site."""
