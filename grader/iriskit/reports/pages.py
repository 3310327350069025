"""HTML. Everything that goes into a template is escaped."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from iriskit.reports import feedback

if TYPE_CHECKING:
    import jinja2

TEMPLATES = Path(__file__).parent / "templates"


def _markdown(text: str) -> Markup:
    # Most assignments have no written question, and the import takes time.
    from iriskit.reports import prose

    return prose.as_html(text)


@cache
def _script(name: str) -> Markup:
    return Markup((TEMPLATES / name).read_text("utf-8"))


def _script_permit(name: str) -> Markup:
    """What a page's security policy needs to let this script run, and no other."""
    digest = base64.b64encode(hashlib.sha256(_script(name).encode()).digest()).decode()
    return Markup(f"'sha256-{digest}'")


@cache
def environment(*other_folders: Path) -> "jinja2.Environment":
    """Templates in the other folders can use the common ones."""
    # The import takes time, and `grade` first starts its marking processes.
    import jinja2

    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader([TEMPLATES, *other_folders]),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    made.filters.update(
        number=feedback.number,
        blocks=feedback.blocks,
        visible=feedback.visible,
        markdown=_markdown,
        script=_script,
        script_permit=_script_permit,
        # A sentence marks code with backticks, so every second piece is code.
        pieces=lambda text: text.split("`"),
    )
    return made


def render(template: str, **values: Any) -> str:
    return environment().get_template(template).render(**values)
