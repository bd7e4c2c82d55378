"""Characters, tokens and sentences, for a whole batch of texts at once."""
