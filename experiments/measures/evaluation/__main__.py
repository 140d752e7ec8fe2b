"""Measure all of docs/results/evaluation.md."""

from experiments.benchmarks import compare as speed
from experiments.measures.evaluation import broken_verbs, false_alarms, scores

if __name__ == "__main__":
    scores.main()
    broken_verbs.main()
    false_alarms.main()
    speed.publish_speed()
