# The sandbox that `ask-okf eval run` puts around clients, and a Python that the fake clients can use inside it.
from_debian bubblewrap python3
