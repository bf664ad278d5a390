"""One file with the terms of all that the installer holds."""

import re
from importlib.metadata import Distribution, distributions
from pathlib import Path

from scripts.build_windows.runtime import LIBRARIES, ROOT

_NOTICE = re.compile(r"(^|/)(licen[cs]e|copying|notice|thirdpartynotices)[^/]*(?<!\.py)$|/licenses/", re.IGNORECASE)


def _terms(library: Distribution) -> tuple[str, list[Path]]:
    about = library.metadata
    classes = [line.rpartition(":: ")[2] for line in about.get_all("Classifier", []) if line.startswith("License")]
    stated = about.get_all("License-Expression") or classes or about.get_all("License", [])
    homes = about.get_all("Project-URL") or about.get_all("Home-page", [])
    heading = "\n".join([f"{library.name} {library.version}: {', '.join(stated)}", *homes])
    return heading, [Path(file.locate()) for file in library.files or () if _NOTICE.search(file.as_posix())]


def gather(python: Path, notices: dict[str, list[Path]]) -> str:
    """`notices` are those of Python's own parts."""
    libraries = sorted(distributions(path=[str(python / LIBRARIES)]), key=lambda library: library.name.lower())
    sections = [(ROOT / "docs" / "licences.md").read_text(encoding="utf-8")]
    for heading, paths in (notices | dict(map(_terms, libraries))).items():
        texts = [path for path in paths if path.is_file() and path.suffix.lower() not in (".docx", ".rtf")]
        sections.append("\n\n".join([heading, *(path.read_text("utf-8", "replace") for path in texts)]))
    return f"\n\n{'=' * 100}\n".join(sections)
