"""Makes nbgrader's commands and Formgrader use proxgrade's engine. Dates go in course.toml."""

from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = Path(__file__).resolve().parent.name

# Given by name, so that nbgrader stops if proxgrade is missing and never runs a notebook itself.
c.GenerateAssignment.exporter_class = "grader.plugin.converters.Release"
c.Autograde.exporter_class = "grader.plugin.converters.Grade"
c.GenerateFeedback.exporter_class = "grader.plugin.converters.Feedback"
c.ExportApp.plugin_class = "grader.plugin.export.StandingsExport"
c.HTMLExporter.preprocessors = ["grader.plugin.marking.MarkingAids"]
