"""The page that shows the stream, and the small HTTP API behind it."""
