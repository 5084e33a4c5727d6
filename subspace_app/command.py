"""The `subspace-explorer` command."""

import argparse
import os
import sys
import textwrap
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Any

import subspace_core as sc
from subspace_app import LAUNCH_PATH, ROOT
from subspace_core.data.options import CHOICES, ROLES
from subspace_core.measures import MEASURES
from subspace_core.progress import listening
from subspace_core.studies import STUDIES, reproduce


def _methods_help() -> str:
    lines = ["methods, and what --set takes for each:"]
    for method in sc.METHODS.values():
        lines.append(f"\n  {method.id}: {method.idea}")
        for p in method.parameters:
            text = f"{p.name}={p.default}: {p.allowed}. {p.help}"
            lines.append(textwrap.fill(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 8))
    return "\n".join(lines)


def _add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask cluster, for sweeps, experiments and large SSC")


def _serve_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "subspace-explorer",
        description="Open the app, to see the low-dimensional structure in data.",
        epilog="To run a method without the app, see: subspace-explorer run --help. To repeat a published "
        "experiment, see: subspace-explorer reproduce --help",
    )
    parser.add_argument("path", nargs="?", type=Path, help="a file to open, or a folder whose files join the gallery")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this computer only)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--version", action="version", version=version("subspace-explorer"))
    _add_scheduler(parser)
    parser.set_defaults(action=_serve)
    return parser


def _run_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "subspace-explorer run",
        description="Run a method on a file, and write one CSV row for each of its rows.",
        epilog=_methods_help(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", type=Path, help="a data file, or a folder of images or texts")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--method", help="one of the methods below")
    what.add_argument("--recipe", type=Path, metavar="FILE", help="a saved recipe; other options overrule it")
    parser.add_argument(
        "--set", action="extend", nargs="+", default=[], metavar="NAME=VALUE", help="parameters, or prepare=STEPS"
    )
    parser.add_argument("--label", metavar="COLUMN", help='the true labels, in place of the guess; "" for none')
    parser.add_argument("--kind", help="the kind of data, in place of the guess")
    parser.add_argument("--part", help="which sheet or dataset to take from a file that holds several")
    parser.add_argument("--header", type=int, metavar="LINE", help="the header's line, or 0 for none")
    for name, choices in CHOICES.items():
        parser.add_argument(f"--{name}", choices=choices, help="in place of the default")
    parser.add_argument("--role", action="extend", nargs="+", default=[], metavar="COLUMN=ROLE", help=", ".join(ROLES))
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="the ending chooses: .csv, .xlsx, .parquet, .npz (the affinity), .html (a report), .py (a script), "
        ".json (a recipe) or .subspace (a workspace); default: CSV to standard output",
    )
    _add_scheduler(parser)
    parser.set_defaults(action=_run)
    return parser


def _reproduce_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "subspace-explorer reproduce",
        description="Rerun a published experiment, and print our figures beside the published ones.",
        epilog="\n".join(f"  {name}: {about}" for name, about in STUDIES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--data", type=Path, metavar="PATH", help="the NPZ file, its folder, or the owners' folder")
    parser.add_argument("--trials", type=int, metavar="N", help="at most this many sets, sequences or seeds a figure")
    _add_scheduler(parser)
    parser.set_defaults(action=_reproduce)
    return parser


def _reproduce(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    if arguments.trials is not None and arguments.trials < 1:
        raise sc.InputError(f"There cannot be {arguments.trials} trials; give 1 or more.")
    with tqdm(total=1, delay=1, leave=False, mininterval=1, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:

        def show(progress: sc.Progress) -> None:
            bar.set_description(progress.stage, refresh=False)
            bar.update(progress.fraction - bar.n)

        with listening(show):
            tables = reproduce(arguments.study, arguments.data and arguments.data.expanduser(), arguments.trials)
    print("\n\n".join(table.markdown() for table in tables))


def _serve(arguments: argparse.Namespace) -> None:
    if arguments.port is not None and not 0 < arguments.port < 65536:
        raise sc.InputError(f"There is no port {arguments.port}; give a number from 1 to 65535.")
    if arguments.path:
        if not arguments.path.is_dir():
            sc.load(arguments.path)  # so that a bad file is refused here, before a browser opens
        os.environ[LAUNCH_PATH] = str(arguments.path.resolve())
    from streamlit.web import cli

    flags = [f"--server.address={arguments.host}", f"--server.headless={arguments.no_browser}"]
    flags += [f"--server.port={arguments.port}"] * (arguments.port is not None)
    cli.main(["run", str(ROOT / "app.py"), "--server.fileWatcherType=none", *flags], prog_name="streamlit")


def _settings(pairs: list[str]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or name in ("data", "method", "progress"):
            raise sc.InputError(f"--set cannot take {pair!r}; write a parameter as NAME=VALUE, such as n_clusters=3.")
        settings[name.strip().replace("-", "_")] = value.strip()
    return settings


def _run(arguments: argparse.Namespace) -> None:
    from subspace_core.data.readers import files_of
    from subspace_core.export.formats import content_of, save
    from subspace_core.export.recipes import Recipe, read_recipe

    recipe = read_recipe(arguments.recipe) if arguments.recipe else Recipe({"method": arguments.method})
    given = {name: getattr(arguments, name) for name in ("label", "kind", "part", "header", *CHOICES)}
    given["roles"] = dict(pair.rpartition("=")[::2] for pair in arguments.role) or None
    settings: dict[str, Any] = recipe.run | _settings(arguments.set)
    data = recipe.rows_of(sc.load(arguments.file, **recipe.reading | {k: v for k, v in given.items() if v is not None}))
    if arguments.out and arguments.out.exists():
        inputs = [*files_of(arguments.file.expanduser()), *[arguments.recipe] * bool(arguments.recipe)]
        if any(map(arguments.out.samefile, inputs)):
            raise sc.InputError("--out names the input file, which would be lost; choose another name.")
    result = sc.run(data, **settings)
    if arguments.out:
        save(result, arguments.out)
    else:
        sys.stdout.buffer.write(content_of(result, ".csv"))
        sys.stdout.flush()
    measures = (f"{MEASURES[name].title} {value:{MEASURES[name].format}}" for name, value in result.measures.items())
    print(*data.notes, *result.notes, ", ".join(measures), sep="\n", file=sys.stderr)


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    parser = {"run": _run_parser, "reproduce": _reproduce_parser}.get(words[0] if words else "")
    arguments = parser().parse_args(words[1:]) if parser else _serve_parser().parse_args(words)
    try:
        with sc.on_cluster(arguments.scheduler) if arguments.scheduler else nullcontext():
            arguments.action(arguments)
    except sc.InputError as error:
        print(error, file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
