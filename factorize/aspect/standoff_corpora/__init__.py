"""Readers of two stand-off formats: Friedrich & Gateva's telicity corpus, and SitEnt."""

from factorize.aspect.standoff_corpora.documents import is_standoff_corpus
from factorize.aspect.standoff_corpora.marked_verb import MarkedVerb
from factorize.aspect.standoff_corpora.readers import read_standoff_corpus

__all__ = ["MarkedVerb", "is_standoff_corpus", "read_standoff_corpus"]
