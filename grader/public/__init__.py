"""The suites that students get: fixed examples, properties, and mistakes told by their signs."""
