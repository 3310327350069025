"""The commands of someone who is working on the exercises."""
