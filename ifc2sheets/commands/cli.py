"""The command group. Each command's module loads only when it is called."""

import gc
import io
import logging
import os
import pkgutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from .. import __version__
from ..errors import InputError
from ..runtime.progress import print_warnings

JOBS = {
    "Make buildings": {
        "build": "build:build",
        "generate": "generate:generate",
        "corpus": "corpus:corpus",
        "pages": "drawings:pages",
        "import": "drawings:import_",
        "train-finder": "finder:train_finder",
    },
    "Check them": {
        "review": "review:review",
        "verify": "cli:verify",
    },
    "Ask and score": {
        "control": "experiments:control",
        "items": "items:items",
        "vary": "vary:vary",
        "screen": "experiments:screen",
        "figures": "drawings:figures",
        "compose": "compose:compose",
        "run": "run:run",
        "study": "study:study",
        "score": "score:score",
    },
    "Share": {
        "tables": "tables:tables",
        "export": "export:export",
    },
}
COMMANDS = {name: f"{__package__}.{place}" for commands in JOBS.values() for name, place in commands.items()}
OBJECTS_OF_A_SMALL_BUILD = 1_000_000  # it ends before the first collection of garbage, which takes 0.15 s


def run() -> None:
    """The installed command."""
    # Importing makes a million objects that live to the end; scanning them costs a small build a second.
    gc.set_threshold(200_000, 50, 100)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the views have the cores
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # else it searches every installed package for some
    if not sys.warnoptions:  # NumPy's remarks on degenerate geometry tell a user nothing; PYTHONWARNINGS shows them
        warnings.simplefilter("ignore", RuntimeWarning)
    try:
        with _quick_start_and_exit() if sys.argv[1:2] == ["build"] else nullcontext():
            main(prog_name="ifc2sheets")
    finally:
        gc.freeze()


@contextmanager
def _quick_start_and_exit() -> Iterator[None]:
    """Save a small build a tenth of its time, in ways that are open only to the owner of the process."""
    from ..model import READER_PRELOAD
    from ..runtime.isolation import return_worker, stop_workers, take_worker
    from ..runtime.memory import reuse_freed_blocks

    with suppress(OSError):  # the build then tries again, and reports it
        return_worker(take_worker(READER_PRELOAD))  # it loads its libraries while we load ours
    gc.set_threshold(OBJECTS_OF_A_SMALL_BUILD)
    reuse_freed_blocks()
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")  # a virtual machine is slow to hand over fresh huge pages
    try:
        yield
    except SystemExit as ending:
        if not ending.code:  # all is written and flushed, so the libraries need not be taken apart
            stop_workers()
            os._exit(0)
        raise


class _WarningPrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print_warnings([record.getMessage()])


class LazyGroup(click.Group):
    """Loads a command when it is called, and turns the errors that a user can cause into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = pkgutil.resolve_name(COMMANDS[cmd_name])
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        longest = max(map(len, COMMANDS))
        for job, names in JOBS.items():
            commands = {name: pkgutil.resolve_name(COMMANDS[name]) for name in names}
            with formatter.section(job):
                formatter.write_dl([(name.ljust(longest), commands[name].get_short_help_str(100)) for name in names])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(" ".join(str(error).splitlines())) from error
        except MemoryError as error:
            raise click.ClickException(f"Not enough memory. {error}".strip()) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            ) from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__)
def main() -> None:
    """Plans, sections and elevations from IFC, with exact ground truth of which component shows where."""
    logging.getLogger("ifc2sheets").handlers = [_WarningPrinter()]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit the console's code page


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
def verify(path: Path) -> None:
    """Check a folder against its lock.

    Names each changed, missing or added file, and exits with 1 if there is one.
    """
    from .. import records

    differences = records.verify(path)
    click.echo("\n".join(map(str, differences)) or f"{path} matches its lock")
    sys.exit(bool(differences))
