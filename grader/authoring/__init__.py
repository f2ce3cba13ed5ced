"""From an instructor's notebook and declarations to a proven plan and the students' zip."""
