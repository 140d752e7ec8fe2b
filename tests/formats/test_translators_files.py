from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factorize.errors import FactorizeError
from factorize.formats.corpus import read_pairs
from factorize.formats.memories import Languages
from factorize.formats.sentences import read_sentences
from factorize.formats.xliff import xliff_pairs

CASES = Path(__file__).parent / "cases"
FILE = '<file source-language="en" target-language="{}"><body>\n{}</body></file>'
PHRASE = ' xmlns:m="http://www.memsource.com/mxlf/2.0"'


def unit(source="It ran.", target="Il courut.", on_unit="", on_target="", after=""):
    return (
        f"<trans-unit {on_unit}><source>{source}</source>"
        f"<target {on_target}>{target}</target>{after}</trans-unit>\n"
    )


def version_1(*units, root=""):
    return f"<xliff{root}>{FILE.format('fr', ''.join(units))}</xliff>"


def version_2(source="It ran.", target="Il courut.", on_segment="", data=""):
    return (
        f'<xliff srcLang="en" trgLang="fr"><file><unit><originalData><data id="d">{escape(data)}'
        f"</data></originalData><segment {on_segment}><source>{source}</source>"
        f"<target>{target}</target></segment></unit></file></xliff>"
    )


def pairs_of(text, **options):
    return list(xliff_pairs(iter([text.encode()]), "a.xlf", Languages(("en", "fr"), **options)))


def outcome(pair):
    return pair.withheld.reason if pair.withheld else (pair.source, pair.target)


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (
            "tracked-changes/doc.mqxliff",
            [
                ("The mayor lived near the port.", "Le maire habitait près du port."),
                ("The ferry left at dawn.", "Le ferry est parti à l'aube."),
                ("Nobody complained.", "Personne ne s'est plaint."),
            ],
        ),
        (
            "tracked-changes/doc.sdlxliff",
            [("The Council adopted the report.", "Le Conseil a adopté le rapport.")],
        ),
        (
            "placeholder-lost/messages.fr.xlf",
            [
                ("{} joined the club.", "{} a rejoint le club."),
                ("Your card expired on {}.", "Votre carte a expiré le {}."),
                ("We sent {} parcels today.", "Nous avons envoyé {} colis aujourd'hui."),
                ("Hello {{ user }} and welcome.", "Bonjour {{ user }} et bienvenue."),
            ],
        ),
        (
            "placeholder-lost/version-2.xlf",
            [
                ("Press {} and wait for %s.", "Appuyez {} et attendez %s."),
                ("%s signed the text.", "%s a signé le texte."),
                ("They met in May.", "Ils se sont vus en mai."),
                (
                    "Welcome, {{ name }}! You paid {{ sum }} euros.",
                    "Bienvenue, {{ name }} ! Vous avez payé {{ sum }} euros.",
                ),
            ],
        ),
        (
            "unconfirmed-matches/doc.sdlxliff",
            [
                ("The board approved the budget.", "Le conseil a approuvé le budget."),
                "unconfirmed",
                "unconfirmed",
            ],
        ),
        (
            "icu-messages/messages.fr.xlf",
            ["markup", ("The door was locked.", "La porte était fermée.")],
        ),
        (
            "phrase-text-tags/job.mxliff",
            [
                ("The lodger returned the keys.", "Le locataire a rendu les clés."),
                ("We repaired the roof in May.", "Nous avons réparé le toit en mai."),
                ("The lift broke down.", "L'ascenseur est tombé en panne."),
            ],
        ),
    ],
)
def test_the_cases(case, expected):
    assert list(map(outcome, read_pairs(CASES / case, "fr"))) == expected


def test_a_file_with_no_usable_translation_says_why(tmp_path):
    with pytest.raises(FactorizeError, match="nothing in it is translated yet"):
        list(read_pairs(CASES / "untranslated-xliff-message/doc.xlf", "fr"))
    (tmp_path / "a.xlf").write_text(version_1(unit(on_target='state="new"')))
    with pytest.raises(FactorizeError, match=r'is confirmed.*line 2, state="new"'):
        list(read_pairs(tmp_path / "a.xlf", "fr"))
    assert list(read_sentences(tmp_path / "a.xlf")) == ["It ran."]


@pytest.mark.parametrize(
    "text",
    [
        version_1(unit(on_target='state="needs-review-translation"')),
        version_1(unit(on_target='state="x-never-seen"')),
        version_1(unit(on_target='state="translated" state-qualifier="fuzzy-match"')),
        version_1(unit(on_target='state="final" state-qualifier="rejected-grammar"')),
        version_1(unit(on_target='state-qualifier="mt-suggestion"')),
        version_1(unit(on_unit='approved="no"')),
        version_1(unit(on_unit='mq:status="PreTranslated"')),
        version_1(unit(on_unit='other:status="Unheard"')),
        version_1(unit(on_unit='m:confirmed="0"')),
        version_1(unit(after='<sdl:seg-defs><sdl:seg id="1" origin="mt"/></sdl:seg-defs>')),
        version_1(unit("Save Changes", "Save Changes", on_target='state="final"')),
        version_1(unit(on_target='state="translated" state-qualifier="leveraged-tm"')),
        version_1(unit(on_target='state="final" equiv-trans="no"')),
        version_1(unit(target='<mrk mtype="seg" MadCap:segmentStatus="Draft">Il courut.</mrk>')),
        version_1(unit(after='<iws:data><iws:status translation_status="pending"/></iws:data>')),
        version_1(unit(on_unit='v:workflowStage="2"', on_target='state="translated"')),
        version_1(unit(after='<v:status match="fuzzy"/>')),
        version_1(unit(after="<v:review-state>open</v:review-state>")),
        version_1(unit(after='<prop-group><prop prop-type="status">new</prop></prop-group>')),
        version_2().replace("<unit>", '<unit v:status="draft">'),
        version_2().replace("<unit>", '<unit><mda:meta type="status">draft</mda:meta>'),
        version_2(on_segment='state="initial"'),
        version_2(on_segment='state="translated" subState="tool:machine"'),
    ],
)
def test_an_unconfirmed_translation_is_withheld_but_from_a_systems_output(text):
    (pair,) = pairs_of(text)
    assert (pair.target, pair.withheld.reason) == (None, "unconfirmed")
    assert pairs_of(text, with_drafts=True)[0].target


@pytest.mark.parametrize(
    "text",
    [
        version_1(unit(on_unit='approved="no"', on_target='state="translated"')),
        version_1(unit(on_target='state="signed-off" state-qualifier="fuzzy-match"')),
        version_1(unit(on_target='state-qualifier="exact-match"')),
        version_1(unit(on_unit='mq:status="ManuallyConfirmed" mq:percent="72"')),
        version_1(unit(on_target='state-qualifier="id-match"')),
        version_1(unit(on_unit='m:confirmed="2" mq:autosplitjoinstate="0"')),
        version_1(unit(after='<iws:status lock_status="locked" translation_status="finished"/>')),
        version_1(unit(after='<alt-trans><target state="new">Il fuit.</target></alt-trans>')),
        version_1(unit(after='<mq:historical-unit mq:status="NotStarted"/>')),
        version_1(unit(target='<mrk mtype="term">Il</mrk> courut.')),
        version_2(on_segment='state="reviewed" subState="tool:machine"'),
        version_2(target='<sm id="m" type="comment"/>Il<em startRef="m"/> <mrk>courut</mrk>.'),
    ],
)
def test_a_confirmed_translation_is_a_pair(text):
    assert list(map(outcome, pairs_of(text))) == [("It ran.", "Il courut.")]


def test_trados_confirms_each_half_of_a_split_segment():
    halves = '<mrk mtype="seg" mid="1_x0020_a">{}</mrk> <mrk mtype="seg" mid="1_x0020_b">{}</mrk>'
    after = f"<seg-source>{halves.format('Go.', 'Stay.')}</seg-source><sdl:seg-defs>"
    after += '<sdl:seg id="1 a" conf="Draft"/><sdl:seg id="1 b" conf="Translated"/></sdl:seg-defs>'
    text = version_1(unit("Go. Stay.", halves.format("Va.", "Reste."), after=after))
    assert list(map(outcome, pairs_of(text))) == ["unconfirmed", ("Stay.", "Reste.")]


@pytest.mark.parametrize(
    "markup",
    [
        '<mrk mtype="x-other-removed">vite</mrk>',
        '<mrk mtype="x-mq-tc" mq:tctype="moved">vite</mrk>',
        '<sm id="1" type="tool:deleted"/>vite<em startRef="1"/>',
        "<del>vite</del>",
        "{n, select, one {vite} other {loin}}",
        '<x id="START_BLOCK_IF" equiv-text="@if (fast) {"/>vite<x id="CLOSE_BLOCK_IF"/>',
    ],
)
def test_markup_that_leaves_the_sentence_in_doubt_costs_only_its_unit(markup):
    pairs = pairs_of(version_1(unit(target=f"Il courut {markup}."), unit()))
    assert list(map(outcome, pairs)) == ["markup", ("It ran.", "Il courut.")]


@pytest.mark.parametrize(
    ("source", "data", "expected"),
    [
        ('Open <ph equiv="" dataRef="d"/>File', "&", "Open File"),
        ('Hello <ph disp="[Name]" dataRef="d"/>!', "{1}", "Hello {1}!"),
        ('Hello <ph disp="[Name]"/>!', "", "Hello {}!"),
        ('Use <ph equiv="Quill Pro" dataRef="d"/> now', "<product/>", "Use Quill Pro now"),
        ('Dear <ph dataRef="d"/>,', "$USER", "Dear {},"),
        ('It<ph dataRef="d"/>s here', "&#39;", "It's here"),
        ('Go <ph dataRef="d"/> now', "</b>", "Go now"),
        ('Go<ph dataRef="d"/>now', "\n", "Go now"),
        ('Ask <ph dataRef="d"/>.', '<mq:rxt displaytext="who" val="%s" />', "Ask %s."),
        ('<ph id="1"/> left on (<ph id="2"/>).<ph id="3"/>', "", "{} left on ({})."),
        ('<ph id="1"/>Left<ph id="2"/> early', "", "Left early"),
        ("Up {rate, number, percent}", "", "Up {rate}"),
    ],
)
def test_a_code_gives_what_the_documents_reader_saw(source, data, expected):
    assert pairs_of(version_2(source, data=data))[0].source == expected


def test_a_placeholder_stays_in_a_language_without_spaces():
    text = version_1(unit('We sold <x id="1"/> chairs.', '卖了<x id="1"/>把椅子。'))
    assert outcome(pairs_of(text)[0]) == ("We sold {} chairs.", "卖了{}把椅子。")


def test_phrase_and_trados_define_their_codes_elsewhere():
    marks = "".join(
        f'<m:mark id="{n}"><m:content>{code}</m:content></m:mark>'
        for n, code in enumerate(["&lt;br/>", "%s"], 1)
    )
    source = "{1}Ask {1} {3&gt;for&lt;3}{j}{2} or {4}."
    text = version_1(unit(source, after=f"<m:metadata>{marks}</m:metadata>"), root=PHRASE)
    assert pairs_of(text)[0].source == "Ask for %s or {}."
    header = '<header><tag-defs><tag id="7"><ph>&lt;br/></ph></tag></tag-defs></header><body>'
    text = version_1(unit('Ask <x id="7"/> Mr<x id="locked1" xid="lockTU_1"/>.'))
    assert pairs_of(text.replace("<body>", header))[0].source == "Ask Mr{}."


def test_a_memory_is_held_to_the_same_rules(tmp_path):
    def tu(english, before=""):
        sides = [f'<tuv xml:lang="{code}"><seg>{english}</seg></tuv>' for code in ("en", "fr")]
        return f"<tu>{before}{''.join(sides)}</tu>"

    units = [
        tu("Paid on <ph>{1}</ph>."),
        tu("{b&gt;Paid&lt;b}."),
        tu("Paid.", '<prop type="x-ConfirmationLevel">Draft</prop>'),
        tu("Paid.", '<prop type="x-vendor-status">Unheard</prop>'),
        tu("{n, plural, other {Paid}}"),
        tu('<hi type="x-struck">Paid</hi>'),
    ]
    (tmp_path / "a.tmx").write_text(f"<tmx><body>{''.join(units)}</body></tmx>")
    assert list(map(outcome, read_pairs(tmp_path / "a.tmx", "fr"))) == [
        ("Paid on {}.", "Paid on {}."),
        ("Paid.", "Paid."),
        "unconfirmed",
        "unconfirmed",
        "markup",
        "markup",
    ]


@pytest.fixture
def memory(tmp_path):
    def read(language, *versions, source=""):
        sides = "".join(
            f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in versions
        )
        text = f'<tmx><header srclang="{source}"/><body><tu>{sides}</tu></body></tmx>'
        (tmp_path / "a.tmx").write_text(text, "utf-8")
        (pair,) = read_pairs(tmp_path / "a.tmx", language, warn=lambda _: None)
        return outcome(pair)

    return read


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_a_memorys_variants_decides_nothing(memory, step):
    english = [("en-GB", "A lorry."), ("en-US", "A truck.")][::step]
    french = [("fr-FR", "Un mail."), ("fr-CA", "Un courriel.")][::step]
    mail, lorry = ("en", "An email."), ("fr", "Un camion.")
    with pytest.raises(FactorizeError, match=r"^\S+a\.tmx:1: .* fr-.. and fr-..\. .*--language"):
        memory("fr", mail, *french)
    assert memory("fr-CA", mail, *french) == ("An email.", "Un courriel.")
    assert memory("fr", mail, *french, ("fr", "Un message.")) == ("An email.", "Un message.")
    assert memory("fr", mail, ("fr-FR", "Un mot."), ("fr-BE", "Un mot."))[1] == "Un mot."
    with pytest.raises(FactorizeError, match=r"en-.. and en-..\. .*srclang"):
        memory("fr", *english, lorry)
    assert memory("fr", *english, lorry, source="EN-US") == ("A truck.", "Un camion.")
    with pytest.raises(FactorizeError, match="several texts in fr"):
        memory("fr", mail, lorry, ("fr", "Un mot."))


@pytest.mark.parametrize("flaw", ["R&D", "<g>", "&nbsp;", "a < b", "<!--", '<x id="'])
@pytest.mark.parametrize("place", range(3))
def test_a_malformed_unit_costs_no_other_and_hides_no_files_language(flaw, place):
    units = [unit(f"Go {n}.") for n in range(3)]
    units[place] = unit(flaw)
    french = FILE.format("fr", "".join(f"<group>{each}</group>" for each in units))
    pairs = pairs_of(f"<xliff>{french}{FILE.format('de', unit('Go.', 'Geh.'))}</xliff>")
    assert [pair.line for pair in pairs] == [2, 3, 4, 6]
    assert [pair.source for pair in pairs if pair.target] == [
        f"Go {n}." for n in range(3) if n != place
    ]
    assert pairs[place].flaw.startswith("a.xlf:")


def test_a_commented_unit_is_none_and_a_cut_file_is_refused():
    text = version_1(unit(), f"<!-- {unit('Old.')} -->", unit())
    assert [pair.source for pair in pairs_of(text)] == ["It ran.", "It ran."]
    with pytest.raises(FactorizeError, match="cut short"):
        pairs_of(text[:-40])


def test_a_header_may_hold_a_whole_document(monkeypatch):
    monkeypatch.setattr("factorize.formats.recovery.MAX_MARKUP_BYTES", 500)
    text = version_1(unit()).replace("<body>", f"<header>{'QUJD' * 1000}</header><body>").encode()
    blocks = (text[start : start + 100] for start in range(0, len(text), 100))
    assert len(list(xliff_pairs(blocks, "a.xlf", Languages(("en", "fr"))))) == 1


WORDS = st.text("abé", min_size=1, max_size=4)
MARKED = {
    "{}": True,
    '<g id="1">{}</g>': True,
    '<mrk mtype="x-sdl-added">{}</mrk>': True,
    '<mrk mtype="x-mq-tc" mq:tctype="ins"><bpt>&lt;b></bpt>{}</mrk>': True,
    '<mrk mtype="x-sdl-deleted"><g id="1">{}</g><x id="2"/></mrk>': False,
    '<mrk mtype="x-mq-tc" mq:tctype="del">{}<ph>%s</ph></mrk>': False,
}


@given(st.lists(st.tuples(st.sampled_from(list(MARKED)), WORDS)))
def test_a_revised_target_reads_as_if_its_changes_were_accepted(parts):
    target = " ".join(["Il", *(mark.format(word) for mark, word in parts)])
    kept = " ".join(["Il", *(word for mark, word in parts if MARKED[mark])])
    assert pairs_of(version_1(unit(target=target)))[0].target == kept


@given(st.floats(0, 1), st.integers(0, 30), st.binary(max_size=4))
def test_a_damaged_file_gives_clean_lines_or_a_message(place, length, junk):
    whole = (CASES / "placeholder-lost/version-2.xlf").read_bytes()
    start = int(place * len(whole))
    blocks = iter([whole[:start], junk, whole[start + length :]])
    try:
        pairs = list(xliff_pairs(blocks, "a.xlf", Languages(("en", "fr"))))
    except FactorizeError as error:
        assert str(error).startswith("a.xlf:")
    else:
        assert not set("\0\1\2\3\n") & set("".join(f"{p.source}{p.target}" for p in pairs))


@pytest.mark.parametrize("codes", [["<ph>{1}</ph>", "<ph>{2}</ph>", "<ph>{3}</ph>"], ["<ph/>"] * 3])
def test_codes_without_ids_are_judged_apart(memory, codes):
    versions = ("en", "{}Click {} to save{}."), ("zh", "{}点击{}保存{}。")
    written = [(code, text.format(*codes)) for code, text in versions]
    assert memory("zh", *written) == ("Click {} to save.", "点击{}保存。")


def test_a_numbered_code_is_followed_to_its_place_in_the_translation(memory):
    english, chinese = "<ph>{1}</ph>Click <ph>{2}</ph> now", "点<ph>{2}</ph>击<ph>{1}</ph>"
    assert memory("zh", ("en", english), ("zh", chinese)) == ("Click {} now", "点{}击")


def test_an_unconfirmed_reference_is_empty_and_reported_in_both_formats(tmp_path):
    sides = '<tuv xml:lang="en"><seg>It ran.</seg></tuv>'
    sides += '<tuv xml:lang="fr"><seg>Il courut.</seg></tuv>'
    rejected = '<prop type="x-status">rejected</prop>'
    files = {
        "a.tmx": f"<tmx><body>\n<tu>{rejected}{sides}</tu><tu>{sides}</tu></body></tmx>",
        "a.xlf": version_1(unit(on_target='state="new"'), unit()),
    }
    for name, text in files.items():
        path, warnings = tmp_path / name, []
        path.write_text(text)
        read = partial(read_sentences, path, language="fr", warn=warnings.append)
        assert list(read("source")) == ["It ran."] * 2
        assert list(read("translation")) == ["Il courut."] * 2
        assert not warnings
        assert list(read("reference")) == ["", "Il courut."]
        assert "It has 1, the first at line 2" in warnings[0]


def test_a_units_tag_in_cdata_is_text(memory):
    text = "Use <tu> and <tu x='1'>."
    twice = f"<![CDATA[{text}]]> <![CDATA[{text}]]>"
    assert memory("fr", ("en", twice), ("fr", f"<![CDATA[{text}]]>")) == (f"{text} {text}", text)


@pytest.mark.parametrize("last", ["Stay.", "<![CDATA[Stay.]]>"])
def test_cdata_that_is_not_closed_costs_only_its_unit(last):
    pairs = pairs_of(version_1(unit("<![CDATA[Oh."), unit("Go."), unit(last)))
    assert [pair.source for pair in pairs] == [None, "Go.", "Stay."]


def test_a_systems_output_is_read_despite_an_unknown_mark(tmp_path):
    sides = '<tuv xml:lang="en"><seg>He left.</seg></tuv>'
    sides += '<tuv xml:lang="fr"><seg>Il <hi type="x-bold">partit</hi>.</seg></tuv>'
    path = tmp_path / "a.tmx"
    path.write_text(f"<tmx><body><tu>{sides}</tu></body></tmx>")
    assert list(read_sentences(path, "translation", language="fr")) == ["Il partit."]
