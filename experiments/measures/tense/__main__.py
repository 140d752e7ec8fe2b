"""Measure all of docs/results/tense.md but the conjugations, and run docs/tense.md's examples."""

from experiments.measures.tense import (
    examples,
    matching,
    predictor,
    projection,
    recognition,
    russian_aspect,
    wmt21,
)

if __name__ == "__main__":
    for measure in (recognition, russian_aspect, matching, projection, wmt21, examples, predictor):
        measure.main()
