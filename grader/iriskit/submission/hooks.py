"""Names that the grader puts into a program. The worker gives each its meaning."""

# A module from which any exercise can be imported, whichever file defines it.
ANY_FILE = "__submission__"
# A function that does what IPython's `%run` does.
RUN_FILE = "__run_file__"
# A function that raises ImportError if a library is missing.
REQUIRE = "__require__"

# What a missing library does. Usually it gives a placeholder, which raises if its value is needed.
PLACEHOLDER = "placeholder"
# Its import raises, as in plain Python.
ABSENT = "absent"
# It gives a placeholder that is empty when code loops over it, as if it only showed things.
IGNORED = "ignored"
