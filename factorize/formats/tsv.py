def read_tsv(path, languages, warn=None, columns=None):  # type: ignore[no-untyped-def]
    from factorize.formats.corpus import read_pairs

    return read_pairs(path, languages[1], kind="tsv", columns=columns, warn=warn)
