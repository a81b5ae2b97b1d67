# An S3-compatible server, which the tests of buckets and replicas start on loopback.
from_conda seaweedfs seaweedfs
from_debian curl bubblewrap
