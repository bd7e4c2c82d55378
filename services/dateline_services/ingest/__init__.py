"""The ingest service: documents from HTTP, feeds and live wikis, into Kafka."""
