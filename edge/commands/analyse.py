from pathlib import Path
from typing import Annotated

import typer

from edge.commands import options


def register(app: typer.Typer) -> None:
    @app.command()
    def analyse(
        audio: Annotated[list[Path], typer.Argument(help="Recordings, folders of them, or saved interview folders.")],
        speakers: options.Speakers = None,
        roles: options.Roles = None,
        transcript: options.Transcript = None,
        trust_transcript: options.TrustTranscript = False,
        rttm: options.Rttm = None,
        tasks: options.Tasks = None,
        channels: options.Channels = None,
        subject: options.Subject = None,
        date: options.Date = None,
        whisper: options.Whisper = None,
        diariser: options.Diariser = None,
        voice_model: options.VoiceModel = None,
        script: options.Script = None,
        model: options.Model = None,
        out: options.Out = None,
        workers: options.Workers = None,
        scheduler: options.Scheduler = None,
        tls: options.Tls = None,
    ) -> None:
        """Transcribe, measure and score recordings. What is already done is skipped."""
        from edge.batch.find import find_recordings
        from edge.batch.request import Request
        from edge.commands.batch_output import report_batch
        from edge.site.settings import settings_for
        from edge.store.folder import store
        from shared.runtime.jobs import Compute

        compute = Compute(scheduler, tls, workers)
        found = find_recordings(audio, out or store())
        settings = settings_for(model, whisper, diariser, script, speakers, voice_model)
        request = Request(
            settings,
            out,
            keep_recipe=not (whisper or diariser or voice_model or script or model),
            roles=roles,
            rttm=rttm,
            tasks=tasks,
            channels=channels,
            transcripts=tuple(transcript or ()),
            trust_transcript=trust_transcript,
            subject=subject,
            date=date,
        )
        raise typer.Exit(report_batch(found, request, compute))
