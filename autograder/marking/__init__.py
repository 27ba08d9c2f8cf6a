"""A submission and a release -> one frozen Result."""
