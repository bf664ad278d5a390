from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    @app.command()
    def demo(
        model: Annotated[
            str | None, typer.Option(metavar="M", help="A model.onnx, or an installed model. Default: the demo model.")
        ] = None,
        out: Annotated[
            Path | None, typer.Option(metavar="DIR", help="Where its folder goes. Default: apart from real visits.")
        ] = None,
        real_time: Annotated[bool, typer.Option("--real-time", help="Go no faster than the interview did.")] = False,
    ) -> None:
        """Stream a simulated interview through a model trained on simulated people."""
        from edge.capture.demo import DEMO_MODEL, run_demo
        from edge.commands.printing import show_result, show_words
        from edge.site.settings import settings_for
        from shared.runtime.command import say
        from shared.runtime.storage import home

        settings = settings_for(model or DEMO_MODEL)
        say("This interview is SIMULATED: synthetic voices, no patient. It shows how memvoice runs, not how well.")
        outcome = run_demo(settings, out or home() / "demo", real_time=real_time, on_words=show_words)
        show_result(outcome.folder, outcome.result)
