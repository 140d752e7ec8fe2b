"""Measure everything in docs/results/tense.md."""

from experiments.measures.tense import matching, predictor, professionals, projection, recognition

if __name__ == "__main__":
    for measure in (recognition, matching, professionals, projection, predictor):
        measure.main()
