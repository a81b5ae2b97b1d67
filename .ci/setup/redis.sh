# Redis, which the test of shared rate limits starts and stops on loopback.
from_debian redis-server
