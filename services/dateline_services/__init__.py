"""Thin shells around the library: the services, the Kafka plumbing that they share, and the command line."""
