"""One judge for each kind of answer: from a key and plain data to a verdict."""
