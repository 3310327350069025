"""The mistakes that a handout can name.

They are tried in the order in which they stand. A file that shares mistakes with another gives the
order in its list MISTAKES.
"""
