"""Measure everything in docs/results/evaluation.md."""

from experiments.benchmarks import compare as speed
from experiments.measures.evaluation import false_alarms, scores

if __name__ == "__main__":
    # Speed comes first: a child process's peak memory includes its parent's at the fork.
    for experiment in (speed, scores, false_alarms):
        experiment.main()
