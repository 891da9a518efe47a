from conceptual_shadows.pipeline.project_settings import current_settings

__all__ = ["current_settings"]
