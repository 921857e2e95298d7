"""The page's theme, style sheet and masthead. Nothing here is fetched from another host."""

from pathlib import Path

import gradio as gr

from solver.ui.markup import bilingual
from solver.ui.solve import wording

_HERE = Path(__file__).parent
ICON = _HERE / "icon.svg"
CSS = (_HERE / "style.css").read_text(encoding="utf-8")
SCRIPT = (_HERE / "page.js").read_text(encoding="utf-8")

_FONTS = ("system-ui", "Segoe UI", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "sans-serif")
_MONOSPACE_FONTS = ("ui-monospace", "Consolas", "monospace")

_COLOURS = {  # light, dark
    "body_background_fill": ("#f7f6f2", "#131716"),
    "body_text_color": ("#1c2321", "#e9edeb"),
    "body_text_color_subdued": ("#5b6562", "#a0aba7"),
    "background_fill_primary": ("#ffffff", "#1b211f"),
    "background_fill_secondary": ("#f7f6f2", "#222927"),
    "border_color_primary": ("#e1dfd7", "#323b38"),
    "block_background_fill": ("#ffffff", "#1b211f"),
    "block_title_text_color": ("#1c2321", "#e9edeb"),
    "block_label_text_color": ("#5b6562", "#a0aba7"),
    "input_background_fill": ("#ffffff", "#161b1a"),
    "input_border_color": ("#c9c8c0", "#46514d"),
    "input_border_color_focus": ("#0f766e", "#5ad1c0"),
    "input_placeholder_color": ("#6b7471", "#8d9894"),
    "link_text_color": ("#0f766e", "#5ad1c0"),
    "color_accent_soft": ("#e3f3f0", "#173430"),
    "table_even_background_fill": ("#ffffff", "#1b211f"),
    "table_odd_background_fill": ("#faf9f6", "#1f2624"),
    "table_border_color": ("#e1dfd7", "#323b38"),
    "button_primary_background_fill": ("#0f766e", "#5ad1c0"),
    "button_primary_background_fill_hover": ("#0c5f59", "#82e0d2"),
    "button_primary_border_color": ("#0f766e", "#5ad1c0"),
    "button_primary_text_color": ("#ffffff", "#08211e"),
    "button_secondary_background_fill": ("#ffffff", "#1b211f"),
    "button_secondary_background_fill_hover": ("#e3f3f0", "#173430"),
    "button_secondary_border_color": ("#d5d3ca", "#3d4744"),
    "button_secondary_text_color": ("#1c2321", "#e9edeb"),
}


def theme() -> gr.themes.Base:
    colours: dict[str, str] = {}
    for name, (light, dark) in _COLOURS.items():
        colours |= {name: light, f"{name}_dark": dark}
    base = gr.themes.Base(
        primary_hue="teal", secondary_hue="teal", neutral_hue="stone", font=_FONTS, font_mono=_MONOSPACE_FONTS
    )
    return base.set(
        **colours,
        color_accent="#0f766e",
        block_radius="12px",
        block_title_text_weight="600",
        input_radius="8px",
        input_border_width="1px",
        button_border_width="1px",
        button_large_radius="10px",
    )


def build_masthead() -> None:
    gr.HTML(
        f'<header class="mwp-masthead">{ICON.read_text(encoding="utf-8")}'
        f"<h1>{bilingual(wording.TITLE)}</h1><p>{bilingual(wording.TAGLINE)}</p></header>",
        apply_default_css=False,
        js_on_load=None,
    )
