"""Everything under a folder, each thing in one list. Links are followed, and no folder is searched twice."""

import stat
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from edge.batch.recording import MEDIA_SUFFIXES, readable
from edge.store.folder import INTERVIEW, SCRATCH
from edge.store.plan import PLAN

# These are not opened to see whether they hold sound.
DOCUMENTS = frozenset(
    f".{suffix}"
    for suffixes in (
        "csv tsv txt xlsx xls ods json toml md html pdf doc docx rtf zip",
        "cha textgrid eaf rttm vtt srt jpg jpeg png onnx",
    )
    for suffix in suffixes.split()
)


@dataclass
class Contents:
    media: list[Path] = field(default_factory=list)
    saved: list[Path] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)  # files without sound
    damaged: list[str] = field(default_factory=list)
    passed: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))  # by the reason


def search(root: Path, out: Path | None) -> Contents:
    contents, waiting = Contents(), [root]
    seen, own = set(root.resolve().parents), out.resolve() if out else None
    while waiting:
        folder = waiting.pop()
        real = folder.resolve()
        if real in seen:
            contents.passed["they link to a folder that is searched anyway, or lies above"].append(folder)
        elif real != own or folder == root:
            seen.add(real)
            try:
                inner = _sort_out(folder, contents)
            except OSError as error:
                contents.damaged.append(_unreadable(folder, error))
            else:  # links come last, so that a folder goes by its real name
                links = [path for path in inner if path.is_symlink()]
                waiting[:0] = reversed(links)
                waiting += [path for path in reversed(inner) if path not in links]
    return contents


def _sort_out(folder: Path, contents: Contents) -> list[Path]:
    """Add a folder's files to `contents`, and give the folders in it."""
    paths, inner = sorted(folder.iterdir()), []
    if folder / INTERVIEW in paths:
        contents.saved.append(folder)
        return []
    if (folder / PLAN).exists():
        contents.damaged.append(f"{readable(folder)} is not finished. Run `edge recover`.")
        return []
    for path in paths:
        suffix = path.suffix.lower()
        try:
            if path.name.startswith("."):
                if not path.name.startswith(("._", SCRATCH)) and (suffix in MEDIA_SUFFIXES or path.is_dir()):
                    contents.passed["they are hidden"].append(path)
            elif stat.S_ISDIR(mode := path.stat().st_mode):
                inner.append(path)
            elif not stat.S_ISREG(mode):
                contents.damaged.append(f"{readable(path)} is a pipe or a device. Save its sound as a file.")
            elif suffix in MEDIA_SUFFIXES or (suffix not in DOCUMENTS and _holds_sound(path)):
                contents.media.append(path)
            else:
                contents.others.append(path)
        except OSError as error:
            contents.damaged.append(_unreadable(path, error))
    return inner


def _holds_sound(path: Path) -> bool:
    import av

    from edge.speech.audio.track import opened

    with suppress(av.FFmpegError, ValueError), opened(path) as media:
        return any(track.codec_context and track.sample_rate for track in media.streams.audio)
    return False


def _unreadable(path: Path, error: OSError) -> str:
    if isinstance(error, PermissionError):
        return f"{readable(path)} cannot be opened. Check who may read it."
    return f"{readable(path)} cannot be reached. If it is a link, check where it leads, and that its disk is there."
