"""Every page in one site."""

from typing import TYPE_CHECKING

from markupsafe import Markup

from ..reports.page import fragment, joined
from .layout import banner, blocks, draw, html_box
from .pages import abstractiveness, bertscore, bws, chinese_rouge, compare, french_rouge, likert, stance

if TYPE_CHECKING:
    import gradio

_MODULES = (
    *(stance, chinese_rouge, french_rouge, bertscore, abstractiveness),
    *(bws, likert, compare),
)
PAGES = {module.PAGE.name: module.PAGE for module in _MODULES}


def site() -> "gradio.Blocks":
    link = Markup('<a href="./{0.name}"><b>{0.title}</b><span>{0.summary}</span><code>{0.name}</code></a>')
    summary = (
        "Scores for Chinese debates (ORCHID) and French news (OrangeSum). Each page opens with an example."
    )
    demo = blocks("orchid-eval")
    with demo:
        html_box(banner("orchid-eval", summary))
        html_box(
            fragment(Markup('<div class="index">{}</div>').format(joined(map(link.format, PAGES.values()))))
        )
    for page in PAGES.values():
        with demo.route(page.title, page.name):
            draw(page, demo)
    return demo
