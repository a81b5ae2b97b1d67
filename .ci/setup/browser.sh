# The browser in which the reader and the exports are tested.
from_debian chromium fonts-liberation
