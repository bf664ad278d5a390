from pathlib import Path
from typing import Annotated

import typer

from edge.commands import options
from edge.commands.options import Loudspeaker, Microphone


def register(app: typer.Typer) -> None:
    @app.command()
    def listen(
        file: Annotated[
            Path | None, typer.Option("--input", metavar="FILE", help="A recording that stands in for the microphone.")
        ] = None,
        real_time: Annotated[bool, typer.Option("--real-time", help="Feed --input no faster than it plays.")] = False,
        no_agent: Annotated[
            bool, typer.Option("--no-agent", help="A person asks the questions. Runs in the terminal.")
        ] = False,
        consented: Annotated[
            str | None,
            typer.Option(
                metavar="LIST", help="With --no-agent, record at once, as these have agreed: patient,interviewer"
            ),
        ] = None,
        microphone: Microphone = None,
        loudspeaker: Loudspeaker = None,
        subject: Annotated[str, typer.Option(metavar="CODE", help="The patient's code.", show_default=False)] = "",
        age: Annotated[str, typer.Option(metavar="YEARS", help="The patient's age.", show_default=False)] = "",
        sex: Annotated[str, typer.Option(metavar="F|M", help="The patient's sex.", show_default=False)] = "",
        education: Annotated[str, typer.Option(metavar="YEARS", help="Years of education.", show_default=False)] = "",
        model: options.Model = None,
        whisper: options.Whisper = None,
        diariser: options.Diariser = None,
        voice_model: options.VoiceModel = None,
        script: options.Script = None,
        speakers: options.Speakers = None,
        out: options.Out = None,
        port: Annotated[
            int, typer.Option(min=0, max=65535, metavar="N", help="The page's port; 0 takes a free one.")
        ] = 0,
        no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's link.")] = False,
        reset_passcode: Annotated[
            bool, typer.Option("--reset-passcode", help="Forget the page's passcode, so that it asks for a new one.")
        ] = False,
    ) -> None:
        """Interview a patient, live: the agent asks, and the result is ready as they finish."""
        from dataclasses import replace
        from functools import partial

        from edge.capture.devices import quiet_drivers
        from edge.capture.intake import Form
        from edge.commands.printing import show_result, show_words
        from edge.commands.questionnaire import with_stated_consent
        from edge.site.settings import settings_for
        from edge.store.folder import store
        from edge.store.plan import cut_short
        from shared.runtime.command import say
        from shared.runtime.errors import InputError

        if real_time and not file:
            raise InputError("--real-time paces a recording. Name one with --input, or leave it out.")
        if file and (microphone or loudspeaker):
            raise InputError("--input stands in for the sound devices. Leave out --microphone and --loudspeaker.")
        if consented is not None and not (no_agent or file):
            raise InputError("The page asks for consent itself. Leave out --consented, or add --no-agent.")
        form = Form(subject, age, sex, education)
        form = form if consented is None else with_stated_consent(form, consented)
        visit = replace(form, subject=subject or "unknown").visit()
        choose, out = partial(settings_for, model, whisper, diariser, script, speakers, voice_model), out or store()
        if file:
            from edge.batch.recording import from_name
            from edge.capture.from_file import listen_to_file

            named = from_name(file)
            visit = replace(visit, subject=visit.subject if subject else named.subject, date=named.date)
            show_result(*listen_to_file(file, visit, choose(), out, real_time=real_time, on_words=show_words))
            return
        if waiting := cut_short(out):
            say(f"Interviews that were cut short: {len(waiting)}. `edge recover` finishes them.")
        with quiet_drivers():
            if no_agent:
                from edge.commands.console import listen_in_terminal

                outcome = listen_in_terminal(choose(), out, form, microphone)
                show_result(*outcome) if outcome else say("The recording has been deleted.")
            else:
                from edge.agent import passcode
                from edge.agent.equipment import Equipment
                from edge.commands.serving import serve

                if reset_passcode:
                    passcode.reset_passcode()
                serve(Equipment(out, choose, microphone, loudspeaker), form, port, open_browser=not no_browser)
