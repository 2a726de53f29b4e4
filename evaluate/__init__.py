"""Questions from target records, model runs and scores."""
