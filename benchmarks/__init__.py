"""Speed and memory of whole processes. Run `python -m benchmarks --help`."""
