"""The side that runs a student's code. It never holds a suite, a reference or a verdict."""
