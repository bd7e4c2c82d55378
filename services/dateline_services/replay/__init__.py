"""Historical documents, sent to Kafka at a chosen pace."""
