"""Rebuild the builtin tagger: about an hour on one core. Finished steps are skipped."""

from experiments.data import EUROPARL, WORK, training_lines
from experiments.recipes.tagger import verb_forms
from experiments.recipes.tagger.mining import doubts, hardest, has_ambiguous_past, in_the_past
from experiments.recipes.tagger.teacher import (
    AMBIGUOUS,
    general_text,
    keep,
    sentences_of,
    taught,
    teach,
)
from experiments.recipes.tagger.train import train
from factorize.tagging import TaggedSentence
from factorize.tagging.builtin import FOLDER, BuiltinTagger

FIRST_TAGGER = WORK / "first-tagger"
DOUBTFUL_SENTENCES = 12_000
SHIFTED_SENTENCES = 24_000
SURE_SENTENCES = 6000
SURE = 0.01
MOST_MINED_WORDS = 50


def teach_the_doubtful(guessed: list[tuple[TaggedSentence, float]]) -> None:
    # The teacher's time goes by the word, so doubt is weighed against length.
    ranked = sorted(guessed, key=lambda pair: -pair[1] / (len(pair[0].words) + 10))
    teach("doubtful", [sentence.words for sentence, _ in ranked[:DOUBTFUL_SENTENCES]])


def shift_the_sure(tagger: BuiltinTagger, guessed: list[tuple[TaggedSentence, float]]) -> None:
    sure = [sentence for sentence, doubt in guessed if doubt < SURE]
    shifted = [
        past
        for sentence in sure + taught("un") + taught("doubtful")
        if (past := in_the_past(sentence)) and past != sentence and has_ambiguous_past(past)
    ]
    keep("shifted-000", hardest(tagger, shifted, SHIFTED_SENTENCES))
    # Without these, every ambiguous word of Europarl would seem to be a close call.
    keep("sure-000", sure[:: len(sure) // SURE_SENTENCES])


def main() -> None:
    verb_forms.main()
    for source, lines in general_text().items():
        teach(source, sentences_of(lines))
    if not FIRST_TAGGER.exists():
        train(FIRST_TAGGER, epochs=4, development=True)
    if not taught("sure"):
        tagger = BuiltinTagger(FIRST_TAGGER)
        lines = list(dict.fromkeys(line.text for line in training_lines(EUROPARL)))
        sentences = sentences_of(filter(AMBIGUOUS.search, lines))
        guessed = list(doubts(tagger, [s for s in sentences if len(s) <= MOST_MINED_WORDS]))
        teach_the_doubtful(guessed)
        shift_the_sure(tagger, guessed)
    train(FOLDER, epochs=12)


if __name__ == "__main__":
    main()
