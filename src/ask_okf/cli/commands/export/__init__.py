"""Write static files that any web host can serve: a bundle as a site, or an archive of packages."""
