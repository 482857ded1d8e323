"""What a notebook shows in a panel's place while the panel is not running."""

from __future__ import annotations

from io import BytesIO

from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont

CAPTION = "This is only a picture. Run the notebook to use the panel."
_BAND_HEIGHT = 30
_TEXT_HEIGHT = 14
_BAND_COLOUR = "#fff3cd"
_TEXT_COLOUR = "#4d3b00"

# When a panel's kernel is gone, JupyterLab writes "model not found" in its place, in a trusted notebook. A panel
# that does not run cannot mend that, so the output after it carries a style that rewords the message. Only a
# failed widget is a `.jupyter-widgets` with no element inside.
_FAILED_WIDGET = ".jp-OutputArea-child:has(+ * .rl-after-panel) > .jupyter-widgets:not(:has(*))"
AFTER_PANEL = f"""<div class="rl-after-panel"><style>
{_FAILED_WIDGET} {{ font-size: 0; }}
{_FAILED_WIDGET}::after {{
  content: "This panel is not running. Run its cell, and those above it, to bring it back.";
  font-size: var(--jp-content-font-size1);
}}
</style></div>"""


def captioned(png: bytes, shown_width: int) -> bytes:
    """A picture under a band that says that it is one. Words in the pixels survive every viewer of notebooks.

    `shown_width` is the width in pixels at which a page shows the picture.
    """
    picture = Image.open(BytesIO(png)).convert("RGBA")
    scale = picture.width / shown_width
    band = round(_BAND_HEIGHT * scale)
    whole = Image.new("RGB", (picture.width, picture.height + band), "white")
    whole.paste(picture, (0, band), picture)
    font = ImageFont.truetype(findfont(FontProperties(family=["DejaVu Sans"])), round(_TEXT_HEIGHT * scale))
    pen = ImageDraw.Draw(whole)
    pen.rectangle((0, 0, whole.width, band - 1), fill=_BAND_COLOUR)
    pen.text((band / 3, band / 2), CAPTION, fill=_TEXT_COLOUR, font=font, anchor="lm")
    packed = BytesIO()
    whole.save(packed, "png")
    return packed.getvalue()
