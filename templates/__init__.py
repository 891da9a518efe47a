"""Pages, partials, styles and scripts: all of the report's prose."""
