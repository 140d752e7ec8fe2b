"""Measure everything in docs/results/evaluation.md."""

from experiments.benchmarks import compare as speed
from experiments.measures.evaluation import false_alarms, french_tense, scores, verb_matching

if __name__ == "__main__":
    # Speed comes first: a child process's peak memory includes its parent's at the fork.
    for experiment in (speed, scores, false_alarms, french_tense, verb_matching):
        experiment.main()
