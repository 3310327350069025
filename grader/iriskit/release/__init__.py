"""What is handed out or uploaded. Each format is a set of files, built from an allow-list."""

Files = dict[str, bytes]
