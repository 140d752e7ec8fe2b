"""From a parallel corpus to training files. `run.prepare_folder` joins the rest.

The corpus is cut into batches of pairs. Workers do all that costs time, so the main process only
reads, decides from hashes which pairs go where, and writes.
"""
