"""From settings to a project: stages and their cache, sections, and the files of a site."""
