"""Measure all of docs/results/evaluation.md, and make docs/report.png."""

from experiments.benchmarks import compare as speed
from experiments.measures.evaluation import broken_verbs, false_alarms, report_picture, scores

if __name__ == "__main__":
    scores.main()
    broken_verbs.main()
    false_alarms.main()
    speed.publish_speed()
    report_picture.main()  # last, since it alone needs the Moses experiment
