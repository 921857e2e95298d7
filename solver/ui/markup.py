"""Small pieces of HTML that several parts of the page share."""

from html import escape
from typing import Literal

from solver.ui.solve.wording import Phrase

Tone = Literal["good", "info", "warning", "error"]

# Each tone has its own shape, so that none is told by colour alone.
_ICON_PATHS: dict[Tone, str] = {
    "good": "M10 2a8 8 0 1 0 .01 0M6.5 10.3l2.4 2.4 4.6-5",
    "info": "M10 2a8 8 0 1 0 .01 0M10 9.5V14M10 6.3v.2",
    "warning": "M10 2.5l8 14.5H2zM10 8.5V12M10 14.4v.2",
    "error": "M6.7 2h6.6L18 6.7v6.6L13.3 18H6.7L2 13.3V6.7zM7.3 7.3l5.4 5.4M12.7 7.3l-5.4 5.4",
}


def lang(language: str) -> str:
    """The attribute that gives a screen reader its voice, and Han characters their Chinese shapes."""
    return f'lang="{"zh-Hans" if language == "zh" else "en"}"'


def icon(tone: Tone) -> str:
    return (
        f'<svg class="mwp-icon" viewBox="0 0 20 20" aria-hidden="true"><path d="{_ICON_PATHS[tone]}"/></svg>'
    )


def bilingual(phrase: Phrase) -> str:
    return f"<span {lang('zh')}>{escape(phrase.zh)}</span> <span {lang('en')}>{escape(phrase.en)}</span>"


def notice(tone: Tone, content: str, extra_class: str = "") -> str:
    """`content` is HTML."""
    return f'<div class="mwp-notice mwp-{tone} {extra_class}">{icon(tone)}<p>{content}</p></div>'
