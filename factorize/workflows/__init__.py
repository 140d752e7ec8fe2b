"""What joins the stages: paths, workers, progress and resuming."""
