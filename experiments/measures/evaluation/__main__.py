"""Measure all of docs/results/evaluation.md."""

from experiments.benchmarks import compare as speed
from experiments.measures.evaluation import false_alarms, scores

if __name__ == "__main__":
    scores.main()
    false_alarms.main()
    speed.publish_speed()
