"""Live edits: changes from EventStreams, with their text from the Action API."""
