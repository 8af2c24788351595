"""`python -m whydown.fleet`: many cases on Dask, read and written through fsspec. It has no Python API.

Invariants:
- A case has its name before any work on it begins, so doing it twice writes the same two files twice.
- Workers write only their own case's files. The ledger and the index are the coordinator's.
- A diagnosis gives way only to one of the same evidence, or of more of it.
- No credential from a URL is printed or stored.
"""
