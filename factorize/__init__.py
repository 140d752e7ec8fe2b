"""Label English Simple Past verbs for aspect, as factors for machine translation."""

__version__ = "0.1.0"
