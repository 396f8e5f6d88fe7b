"""The program's commands, and how it ends."""

from __future__ import annotations

import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Annotated

from cyclopts import App, CycloptsError, Parameter

import asdscreen
from asdscreen.cli import _analyses as analyses
from asdscreen.cli import _rows as rows
from asdscreen.cli._output import say
from asdscreen.core import STOP_PARSING

Json = Annotated[bool, Parameter(help="Print one JSON object instead.")]

datasets = App(name="datasets", help="List or download the seven public data sets.")


@datasets.command(name="list")
def list_all(*, json: Json = False) -> None:
    """Show each data set with its credit, its licence and how its labels arose."""
    from asdscreen import report

    table = asdscreen.list_datasets()
    if json:
        sys.stdout.write(report.to_json({"datasets": table.to_dict("records")}))
        return
    entries = (
        f"{each.name} ({each.file}{', cached' if each.cached else ''})\n"
        f"  {each.instrument}: {each.rows:,} rows, {each.positives:,} positive\n"
        f"  Labels:  {each.labels}\n"
        f"  Credit:  {each.credit}, {each.home}\n"
        f"  Licence: {each.licence}"
        for each in table.itertuples()
    )
    print("\n\n".join(entries))


@datasets.command
def fetch(name: str, /, *, json: Json = False) -> None:
    """Download a data set unless it is cached, check its SHA-256 and print its path.

    Parameters
    ----------
    name
        A name from 'asdscreen datasets list'.
    """
    from asdscreen import report

    path = asdscreen.fetch_dataset(name)
    [entry] = (e for e in asdscreen.list_datasets().to_dict("records") if e["file"] == path.name)
    say(f"{entry['credit']}. Licence: {entry['licence']}. Labels: {entry['labels']}.")
    sys.stdout.write(report.to_json({**entry, "path": str(path)}) if json else f"{path}\n")


instruments = App(name="instruments", help="List the built-in questionnaires, or print one's file.")


@instruments.command(name="list")
def list_instruments(*, json: Json = False) -> None:
    """Show each one's ages, source and terms of use, and how its key was checked."""
    from asdscreen import report

    table = asdscreen.list_instruments()
    if json:
        sys.stdout.write(report.to_json({"instruments": table.to_dict("records")}))
        return
    entries = (
        f"{each['id']}: {each['name']}, {each['items']} items, for ages {each['ages']}\n"
        f"  Source:  {each['source']}\n"
        f"  Terms:   {each['terms']}\n"
        f"  Checked: {each['checked']}"
        for each in table.to_dict("records")
    )
    print("\n\n".join(entries))


@instruments.command
def show(instrument: str, /) -> None:
    """Check an instrument's file and print it.

    Parameters
    ----------
    instrument
        An id from 'asdscreen instruments list', or your own .toml file.
    """
    sys.stdout.write(asdscreen.instrument_text(instrument))


BAD_INPUT = 2
INTERRUPTED = 130
READER_LEFT = 141


def serve(*, port: int = 8765, no_browser: bool = False) -> None:
    """Open a page on this machine to run a study, screen one person or score a file.

    Parameters
    ----------
    port
        The port to listen on, or 0 for any free one. Default: 8765.
    no_browser
        Only print the page's address.
    """
    from asdscreen.web import local_server

    with local_server(port) as server:
        print(server.address, flush=True)
        say("Open that address and keep it to yourself. Ctrl-C stops, and deletes every upload.")
        if not no_browser:
            server.open_browser()
        server.run()
    say("Stopped. The uploads and their results are deleted.")


app = App(
    name="asdscreen",
    help="Autism-screening studies with figures that hold on the next child. "
    "A screen is not a diagnosis.",
    version=asdscreen.__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative=(), show_default=False),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
_COMMANDS: tuple[Callable[..., int | None], ...] = (
    analyses.demo,
    analyses.study,
    analyses.audit,
    analyses.rank,
    analyses.factors,
    analyses.items,
    analyses.compare,
    analyses.shorten,
    rows.score,
    rows.predict,
    analyses.validate,
    analyses.reproduce,
    serve,
)
for position, command in enumerate(_COMMANDS):
    app.command(command, sort_key=position)
app.command(datasets)
app.command(instruments)
cry = App(name="cry", help="Screening from recordings of cries.")
cry.command(rows.cry_features, name="features")
cry.command(analyses.cry_study, name="study")
app.command(cry)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    typed = sys.argv[1:] if arguments is None else arguments
    words = [word for word in typed if word != STOP_PARSING]
    earlier_hook, sys.unraisablehook = sys.unraisablehook, _interrupt_again
    try:
        status = app(words, print_error=False, exit_on_error=False)
        sys.stdout.flush()
    except CycloptsError as error:
        say(f"Error: {error} See asdscreen --help.")
        return BAD_INPUT
    except KeyboardInterrupt:
        say("Stopped. Nothing is left half written.")
        return INTERRUPTED
    except BrokenPipeError:
        _drop_unwritten_output()
        return READER_LEFT
    except MemoryError:
        say(
            "Error: the memory ran out. Close other programs, or try --jobs 1 or fewer rows or "
            "columns. Earlier results are as they were."
        )
        return BAD_INPUT
    except OSError as error:
        _drop_unwritten_output()
        place = f"'{error.filename}': " if error.filename else ""
        say(f"Error: {place}{error.strerror or error}.")
        return BAD_INPUT
    except asdscreen.AsdscreenError as error:
        say(f"Error: {error}")
        return BAD_INPUT
    finally:
        sys.unraisablehook = earlier_hook
    return int(status or 0)


def _interrupt_again(lost: sys.UnraisableHookArgs) -> None:
    """Repeat a Ctrl-C that landed where Python drops errors, as in the compiler's callbacks."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(lost)


def _drop_unwritten_output() -> None:
    """Keep Python from failing on it again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
