"""Measure everything in docs/results/tense.md but the predictor, which needs Europarl projected."""

from experiments.measures.tense import matching, projection, recognition

if __name__ == "__main__":
    for measure in (recognition, matching, projection):
        measure.main()
