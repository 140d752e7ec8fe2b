"""The feature set `clause-1`: what words and tags say of a verb's clause, with no parse."""

from factorize.simple_past import FoundVerb


def clause_features(verb: FoundVerb) -> list[str]:
    group, words, tags = verb.group, verb.sentence.words, verb.sentence.tags
    lemma, after = group.lemma, group.head + 1
    word, tag = (words[after].lower(), tags[after]) if after < len(words) else ("", "")
    return [
        f"verb={lemma}",
        f"pattern={group.pattern}",
        f"verb+pattern={lemma} {group.pattern}",
        f"next={word}",
        f"next-tag={tag}",
        f"verb+next={lemma} {word}",
    ]
