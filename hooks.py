"""Lets `mkdocs serve`, `build` and `gh-deploy` refresh a missing or stale report."""

from conceptual_shadows.hook import on_config, on_post_build

__all__ = ["on_config", "on_post_build"]
