"""The lab page. It is the one part of the engine that knows the Iris course's exercises by name."""
