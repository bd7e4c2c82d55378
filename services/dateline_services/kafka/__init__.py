"""The Kafka plumbing that the services share. Only `settings` is quick to import."""
