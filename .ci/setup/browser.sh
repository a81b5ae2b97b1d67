# The browser in which the reader and the exports are tested, and what the documented publishing workflow runs.
from_debian chromium fonts-liberation git jq
