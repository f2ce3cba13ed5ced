"""The `proxgrade` command. Each module here has one command's `run`, imported on demand."""
