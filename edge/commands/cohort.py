from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from edge.commands import options

SHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
Column = Annotated[str | None, Option(metavar="NAME", help="Its name in the sheet, if it is not found unaided.")]


def register(app: typer.Typer) -> None:
    @app.command()
    def cohort(
        sources: Annotated[
            list[Path],
            typer.Argument(
                metavar="[SHEET] [FOLDER]...",
                help="The sheet of diagnoses, and folders of interviews, recordings or a corpus. Default: the store.",
            ),
        ] = [],  # noqa: B006 - Typer copies it
        out: Annotated[Path, Option(metavar="FILE", help="The table to write.")] = Path("cohort.csv"),
        subject_column: Column = None,
        label_column: Column = None,
        date_column: Column = None,
        date_order: Annotated[str | None, Option(metavar="ORDER", help="dmy, mdy or ymd, for 01/02/2024.")] = None,
        label_map: Annotated[
            list[str] | None, Option(metavar="OLD=NEW,...", help="Rename or join classes. OLD= leaves one out.")
        ] = None,
        sex_codes: Annotated[str | None, Option(metavar="1=M,2=F", help="What the sheet's codes stand for.")] = None,
        max_gap: Annotated[
            int | None, Option(metavar="DAYS", min=0, help="From a visit to its diagnosis. Default: 365.")
        ] = None,
        carry: Annotated[
            list[str] | None, Option(metavar="NAME", help="Carry this column although it could identify someone.")
        ] = None,
        transcripts: Annotated[
            Literal["whisper", "corrected"] | None, Option(help="Whose words. Default: corrected if all are.")
        ] = None,
        keep_failed: Annotated[bool, Option("--keep-failed", help="Keep visits that fail the quality checks.")] = False,
        unlabelled: Annotated[bool, Option("--unlabelled", help="No diagnoses: a table for `edge predict`.")] = False,
        features: Annotated[
            list[str] | None, Option(metavar="FAMILY,...", help="Also measure word_embedding or sound_embedding.")
        ] = None,
        rooms: Annotated[
            bool | None,
            Option("--rooms/--no-rooms", help="Also measure the sound in simulated rooms. Default: unless unlabelled."),
        ] = None,
        whisper: Annotated[str | None, Option(metavar="NAME", help="Default: what most interviews have.")] = None,
        diariser: options.Diariser = None,
        voice_model: options.VoiceModel = None,
        script: options.Script = None,
        model: Annotated[str | None, Option(metavar="M", help="Measure with this model's recipe.")] = None,
        store: Annotated[
            Path | None, Option(metavar="DIR", help="Use this folder in place of the site's store.")
        ] = None,
        workers: options.Workers = None,
        scheduler: options.Scheduler = None,
        tls: options.Tls = None,
    ) -> None:
        """Join interviews with diagnoses into a training table, measuring what is new or stale."""
        from edge.batch.find import find_recordings
        from edge.cohort.build import build_cohort
        from edge.cohort.choices import Choices, cohort_settings
        from edge.cohort.columns import SheetOptions, read_pairs
        from edge.cohort.join import MAX_GAP_DAYS
        from edge.cohort.labels import read_labels
        from edge.cohort.notes import Cause, listing
        from edge.cohort.table import check_target, summary, write_table
        from edge.commands.batch_output import say_what_was_found, with_progress
        from edge.store import folder
        from shared.features import embeddings
        from shared.runtime.command import as_options
        from shared.runtime.errors import InputError
        from shared.runtime.jobs import Compute

        compute = Compute(scheduler, tls, workers)
        check_target(out)
        embedded = embeddings.named(features or ())
        sheets = [path for path in sources if path.suffix.lower() in SHEETS and not path.is_dir()]
        folders = [path for path in sources if path not in sheets]
        if not folders and not folder.finished(store or folder.store()):
            raise InputError("The store has no interviews. Run `edge analyse` first, or name their folder.")
        if absent := [path for path in sources if not path.exists()]:
            raise InputError(f"There is no file or folder {absent[0]}. Check the path.")
        found = find_recordings(folders or [store or folder.store()], store or folder.store())
        say_what_was_found(found)
        classes, sexes = (
            read_pairs(label_map or (), "label_map"),
            read_pairs([sex_codes] if sex_codes else (), "sex_codes"),
        )
        columns = SheetOptions(subject_column, label_column, date_column, date_order, classes, sexes, carry or ())
        labels = None if unlabelled else read_labels(sheets, found.corpora, columns)
        settings = cohort_settings(model, whisper, diariser, script, voice_model)
        if model and settings.model:
            embedded = embeddings.named([*embedded, *embeddings.families_of(settings.model.info.features)])
        follow, gap_days = (
            not (model or whisper or diariser or voice_model),
            MAX_GAP_DAYS if max_gap is None else max_gap,
        )
        rooms = not unlabelled if rooms is None else rooms
        choices = Choices(settings, follow, transcripts, keep_failed, store, gap_days, date_order, embedded, rooms)
        built = build_cohort(found, labels, choices, compute, with_progress)
        print(as_options(listing(built.notes)), end="")
        if not built.rows:
            failed = any(note.cause is Cause.QUALITY for note in built.notes)
            raise InputError(f"No visit is left for the table. Mend what is listed{', or add --keep-failed' * failed}.")
        write_table(out, built)
        print(as_options(summary(out, built)))
