"""The nbgrader gradebook, with our results and the marks that people give."""
