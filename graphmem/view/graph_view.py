"""A scene as one HTML page that needs no network."""

import re
from functools import cache
from html import escape
from importlib.metadata import distribution
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphmem.core.errors import InvalidInput
from graphmem.local.files import write_private

if TYPE_CHECKING:
    from jinja2 import Template

# pyvis is installed for this file alone, which begins with its licence notice. Importing pyvis loads IPython.
_LIBRARY = "pyvis/lib/vis-9.1.2/vis-network.min.js"
_PAGE = Path(__file__).with_name("page")
_IMPORT = re.compile(r'^import [^;]*? from "\./(.+)";\n', re.MULTILINE)


class GraphView:
    """A page that draws part of one memory. A notebook shows it, and `save` writes it.

    `shown` and `left_out` count that memory's records by kind.
    """

    def __init__(self, scene: dict[str, Any], height: int) -> None:
        self._scene = scene
        self._height = height
        self.shown: dict[str, int] = scene["shown"]
        self.left_out: dict[str, int] = scene["leftOut"]

    @property
    def html(self) -> str:
        library = Path(str(distribution("pyvis").locate_file(_LIBRARY))).read_text("utf-8")
        library = library.partition("//# sourceMappingURL")[0]
        return _template().render(scene=self._scene, library=library, script=_joined("main.js", set()))

    def save(self, path: str | PathLike[str]) -> Path:
        """The file appears whole or not at all, readable by its owner alone. Returns its full path."""
        target = Path(path).expanduser().absolute()
        try:
            write_private(target, self.html)
        except OSError as error:
            raise InvalidInput(
                f"Cannot write {target}: {error.strerror}. Name a file in a writable folder."
            ) from None
        return target

    def _repr_html_(self) -> str:
        style = f"width:calc(100% - 2px);height:{self._height}px;border:1px solid #8884;border-radius:8px"
        page = escape(self.html)
        return f'<iframe title="Graph view" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        counts = f"{sum(self.shown.values())} shown, {sum(self.left_out.values())} left out"
        return f"<GraphView of {self._scene['name']!r}: {counts}>"


def _joined(module: str, seen: set[str]) -> str:
    """A module after those that it imports, as one script. The web console loads the same files apart."""
    if module in seen:
        return ""
    seen.add(module)
    source = (_PAGE / module).read_text("utf-8")
    before = "".join(_joined(each, seen) for each in _IMPORT.findall(source))
    return before + re.sub(r"(?m)^export ", "", _IMPORT.sub("", source))


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader

    return Environment(loader=PackageLoader(__package__, "page"), autoescape=True).get_template("page.html")
