from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    @app.command()
    def site(
        case_mix: Annotated[
            str | None,
            typer.Option(help='How common each class is here: "FMD=30, HC=10, MCI=25, ND=35". "none" clears it.'),
        ] = None,
        hide_scores: Annotated[
            bool | None,
            typer.Option("--hide-scores/--show-scores", help="Hide scores while you collect training data."),
        ] = None,
        out: Annotated[
            Path | None,
            typer.Option(exists=True, file_okay=False, help="A further folder of interviews to apply them to."),
        ] = None,
    ) -> None:
        """Show or change this site's case mix, and whether scores are hidden."""
        from edge.interviews import site_wide
        from edge.site.installed import find_model
        from edge.site.preferences import describe_site, parse_case_mix, read_site
        from shared.runtime.command import say

        if case_mix is not None:
            shares = None if case_mix.strip().casefold() == "none" else parse_case_mix(case_mix)
            say(f"Stored interviews scored again with this case mix: {site_wide.set_case_mix(shares, out):,}.")
        if hide_scores is not None or (out and case_mix is None):
            redrawn = site_wide.hide_scores(read_site().hide_scores if hide_scores is None else hide_scores, out)
            say(f"Stored reports drawn again: {redrawn:,}.")
        settings = read_site()
        model = find_model(None) if settings.case_mix else None
        print(describe_site(settings, model.info.classes if model else None))
