"""How good a classifier or a set of labels is: scores, ablation and agreement."""
