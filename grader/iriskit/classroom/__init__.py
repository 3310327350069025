"""Marking a class: intake, marks, adjustments, and the files that an instructor gets."""
