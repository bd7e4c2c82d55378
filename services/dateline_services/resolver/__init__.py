"""The resolver service: tagged documents to resolutions, each exactly once."""
