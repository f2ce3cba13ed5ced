"""What `nbgrader_config.py` plugs into nbgrader, and the Formgrader server."""
