"""Where open models and drawing sets come from."""
