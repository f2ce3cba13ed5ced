"""A simulated class in which each student has one accident, or takes one shortcut."""

from benchmarks.accident_class import cells, files, misbehaviour, shortcuts
from benchmarks.accident_class.case import CASES

# Importing a module enrols its cases.
__all__ = ["CASES", "cells", "files", "misbehaviour", "shortcuts"]
