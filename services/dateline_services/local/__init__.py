"""Kafka and all the services on one machine, without Docker."""
