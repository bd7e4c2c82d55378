"""MediaWiki pages as documents, and as names for the gazetteer."""
