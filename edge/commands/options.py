"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Model = Annotated[
    str | None, Option("--model", metavar="M", help="A model.onnx, or an installed model. Default: the site's.")
]
Whisper = Annotated[
    str | None,
    Option("--whisper", metavar="NAME", help="A size (base.en), hub name or folder. Default: the model's."),
]
Diariser = Annotated[
    str | None,
    Option(
        "--diariser",
        metavar="NAME",
        help="A pyannote.audio pipeline: 'pyannote' for community-1, a hub name or a folder.",
    ),
]
VoiceModel = Annotated[
    str | None,
    Option(
        "--voice-model", metavar="FILE", help="A speaker-embedding model as ONNX, or 'builtin'. Default: the model's."
    ),
]
Script = Annotated[Path | None, Option("--script", metavar="FILE", help="The site's own questions, as TOML.")]
Speakers = Annotated[int | None, Option("--speakers", metavar="N", help="How many voices there are in all.")]
Out = Annotated[
    Path | None, Option("--out", metavar="DIR", help="Where interview folders go. Default: the site's store.")
]


Roles = Annotated[
    str | None, Option(metavar="LIST", help="Each voice's role in order of first speaking: agent,patient")
]
Transcript = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="A corrected TextGrid, CHAT, TSV or WebVTT. Repeat it for a file per speaker."),
]
TrustTranscript = Annotated[bool, Option("--trust-transcript", help="Use it even if it is nothing like what is heard.")]
Rttm = Annotated[Path | None, Option(metavar="FILE", help="Who spoke when, in place of the diariser.")]
Tasks = Annotated[Path | None, Option(metavar="FILE", help="Where each question lies: question, start, end.")]
Channels = Annotated[
    bool | None,
    Option(
        "--channels/--mix", help="Take who spoke from the channels if each has its own speaker (default), or never."
    ),
]
Subject = Annotated[str | None, Option(metavar="CODE", help="Whose it is. Default: from the file's name.")]
Date = Annotated[str | None, Option(metavar="YYYY-MM-DD", help="When it was recorded. Default: from the file's name.")]
Workers = Annotated[int | None, Option(metavar="N", help="Recordings at once on this machine. Default: one a core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask cluster that sees the same files.")]
Tls = Annotated[Path | None, Option(metavar="DIR", help="The cluster's ca.pem, cert.pem and key.pem.")]


_DEVICE = "Any part of its name, as `edge doctor` lists it. Default: the system's."
Microphone = Annotated[str | None, Option("--microphone", metavar="NAME", help=_DEVICE)]
Loudspeaker = Annotated[str | None, Option("--loudspeaker", metavar="NAME", help=_DEVICE)]
