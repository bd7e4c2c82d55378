"""What makes an HTTP interface safe by default, for ingest and the console."""
