"""What passes between the stages: documents, tagged documents and resolutions."""
