"""The self-check that students receive, as the package `selfcheck`, and the judge behind it.

The engine marks hidden inputs with this same code. It needs Python 3.10 and numpy, imports its
own modules relatively, and imports nothing else of ours.
"""
