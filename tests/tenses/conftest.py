import pytest

from factorize.tenses import LANGUAGES, target_language


@pytest.fixture(params=LANGUAGES)
def language(request):
    """Each language in turn, or the one whose code is given as an indirect parameter."""
    language = target_language(request.param)
    if not language.is_installed():
        pytest.skip(f"needs the tense extra, and what reads {language.name}")
    return language
