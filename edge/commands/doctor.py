import typer

from edge.commands import options
from edge.commands.options import Loudspeaker, Microphone


def register(app: typer.Typer) -> None:
    @app.command()
    def doctor(
        microphone: Microphone = None,
        loudspeaker: Loudspeaker = None,
        model: options.Model = None,
        whisper: options.Whisper = None,
        diariser: options.Diariser = None,
        voice_model: options.VoiceModel = None,
        script: options.Script = None,
        out: options.Out = None,
    ) -> None:
        """Check the microphone, loudspeaker, disk, models and speed, and say how to mend each."""
        from edge.agent.doctor import examine
        from edge.capture.devices import quiet_drivers
        from edge.site.settings import settings_for
        from edge.store.folder import store
        from shared.runtime.command import as_options, say

        say("Please keep quiet for a few seconds. The laptop will speak.")
        ready = True
        with quiet_drivers():
            for finding in examine(
                lambda: settings_for(model, whisper, diariser, script, voice_model=voice_model),
                out or store(),
                microphone,
                loudspeaker,
            ):
                print(f"{'ok' if finding.ready else 'MEND':<6}{finding.part:<13}{as_options(finding.text)}", flush=True)
                ready &= finding.ready
        say("To use another microphone or loudspeaker, give a part of its name to --microphone or --loudspeaker.")
        raise typer.Exit(0 if ready else 1)
