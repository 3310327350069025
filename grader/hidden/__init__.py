"""The suites that only the full kit has: inputs drawn for each submission."""
