from factorize.text.preprocessed import looks_lowercased, looks_tokenized


def test_french_spacing_is_not_tokenising():
    assert looks_tokenized(["Oui , dit-il .", "Quoi ?"])
    assert not looks_tokenized(["Oui, dit-il : non.", "Quoi ?"])


def test_a_text_is_lowercased_if_nearly_all_its_lines_are():
    assert looks_lowercased(["oui, dit jean.", "", "quoi ?"])
    assert not looks_lowercased(["oui, dit Jean.", "quoi ?"])
