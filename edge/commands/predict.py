from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    @app.command()
    def predict(
        table: Annotated[Path, typer.Argument(help="A CSV, TSV or xlsx table that has the model's features.")],
        model: Annotated[
            str | None, typer.Option(help="A model.onnx or an installed model's name. [default: the site's]")
        ] = None,
        subject: Annotated[str, typer.Option(help="The column of people's codes.")] = "subject",
        any_recipe: Annotated[
            bool, typer.Option("--any-recipe", help="Score a table that was measured with another recipe.")
        ] = False,
    ) -> None:
        """Score each row of a table, as CSV on stdout."""
        from edge.scoring.predict import predict_table
        from edge.site.installed import find_model
        from shared.runtime.command import say
        from shared.runtime.errors import InputError

        chosen = find_model(model)
        if chosen is None:
            raise InputError("This site has no default model. Name one with --model.")
        predictions = predict_table(table, chosen, subject=subject, any_recipe=any_recipe)
        for caution in predictions.cautions:
            say(caution)
        typer.echo(predictions.to_csv().encode(), nl=False)  # bytes, so that it is UTF-8 on Windows too
