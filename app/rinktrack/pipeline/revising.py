"""`revise`: the merge and all that follows it, again, with the user's corrections."""

import tempfile
from pathlib import Path
from zipfile import BadZipFile

from rinktrack.core.errors import InputError, warn
from rinktrack.core.settings import override
from rinktrack.pipeline.corrections import Correction, read_corrections
from rinktrack.pipeline.merge import Merged, merge_pieces
from rinktrack.pipeline.naming import Told
from rinktrack.pipeline.piece_files import load_pieces
from rinktrack.pipeline.presenting import draw_video
from rinktrack.pipeline.progress import OnProgress
from rinktrack.pipeline.results import describe_merge, write_tables
from rinktrack.pipeline.run import INFO_FILE, PIECES_FOLDER, VIDEO_FILE, Run, write_info
from rinktrack.pipeline.settings import RunSettings
from rinktrack.pipeline.stored_mapping import StoredMapper
from rinktrack.pipeline.workspace import Workspace
from rinktrack.report.writing import REPORT_FILE, write_report
from rinktrack.trackers.people.roster import Listed, read_roster


def revise(
    folder: str | Path,
    corrections: str | Path | None = None,
    *,
    roster: str | Path | None = None,
    attacks_right: str | None = None,
    start_over: bool = False,
    video: bool = True,
    on_progress: OnProgress | None = None,
) -> Run:
    """Redo a run from its stored pieces, with a file of corrections or a new roster.

    Corrections add to the earlier ones, unless `start_over` drops those.
    """
    Run(folder)  # a mistyped name gets its error before anything is made beside it
    with Workspace(Path(folder)).held():
        settings = _redo_tables(Run(folder), corrections, roster, attacks_right, start_over)
        run = Run(folder)
        if video and (run.folder / VIDEO_FILE).exists():
            try:
                draw_video(run, run.info["source"]["path"], settings.rink.draw_lines, on_progress)
            except InputError as error:
                warn(f"{VIDEO_FILE} is left as it was: {error}")
        if (run.folder / REPORT_FILE).exists():
            write_report(run.folder)
    return run


def _redo_tables(
    run: Run,
    corrections: str | Path | None,
    roster: str | Path | None,
    attacks_right: str | None,
    start_over: bool,
) -> RunSettings:
    told = Told(
        read_roster(Path(roster)) if roster else [Listed(**row) for row in run.info["roster"]],
        [Correction(**row) for row in run.info["corrections"] if not start_over]
        + (read_corrections(Path(corrections)) if corrections else []),
    )
    settings = override(RunSettings(), run.info["settings"], run.folder / INFO_FILE)
    if attacks_right:
        settings = override(settings, {"attacks_right": attacks_right}, "options")
        run.info["settings"]["attacks_right"] = attacks_right
    merged = _merge_again(run, settings, told)
    with tempfile.TemporaryDirectory(prefix=".rinktrack-", dir=run.folder) as scratch:
        draft = Path(scratch)
        write_tables(merged, draft, settings)
        write_info(draft, run.info | describe_merge(merged, told))
        # The record goes first: after a stop half-way, a bare `revise` completes the rest.
        for path in sorted(draft.iterdir(), key=lambda path: path.name != INFO_FILE):
            path.replace(run.folder / path.name)
    return settings


def _merge_again(run: Run, settings: RunSettings, told: Told) -> Merged:
    pieces, stated = run.folder / PIECES_FOLDER, run.info["source"]
    try:
        first = next(load_pieces(pieces))
        mapper = StoredMapper(pieces, run.rink, first.frame[0]) if run.info["on_rink"] else None
        size = stated["width_px"], stated["height_px"]
        merged = merge_pieces(load_pieces(pieces), size, settings, mapper, told)
    except (StopIteration, FileNotFoundError, BadZipFile, EOFError) as error:
        raise InputError(f"{pieces}: is missing or damaged; track the video again") from error
    if merged.digest != run.info["tracks_digest"]:
        raise InputError(
            f"{pieces}: no longer give this run's tracks, as some are missing or another version "
            "made them; track the video again"
        )
    return merged
