"""From a parallel corpus to training files. `run.prepare` joins the rest."""
