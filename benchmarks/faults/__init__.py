"""The fault test: documents flow through real brokers and services while things are killed, paused and starved."""
