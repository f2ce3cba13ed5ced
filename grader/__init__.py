"""A subject-free homework and autograding kit on top of nbgrader."""
