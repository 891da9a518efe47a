"""One folder for each section of the report: its settings, stages, analysis and pages."""
