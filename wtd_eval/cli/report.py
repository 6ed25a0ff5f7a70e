import json
from pathlib import Path
from typing import Literal

import click

from wtd_eval.cli._options import json_option


@click.command()
@click.argument("logs", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write an HTML page too.",
)
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print the standings as CSV.")
@click.option(
    "--references",
    type=click.Choice(["some", "all", "none"], case_sensitive=False),
    default="some",
    show_default=True,
    help="How many of the logs' games the reference players play. some: up to 100.",
)
def report(
    logs: tuple[str, ...],
    output: Path | None,
    as_json: bool,
    as_csv: bool,
    references: Literal["some", "all", "none"],
) -> None:
    """Compare the runs in Inspect logs: scores, causes of loss and paired tests.

    LOGS are .eval or .json files, or folders that hold them.
    """
    if as_json and as_csv:
        raise click.UsageError("Choose one of --json and --csv.")
    from wtd_eval.review.page import check_target, write_page

    if output:
        check_target(output)

    from wtd_eval.review.report import page, spreadsheet, table
    from wtd_eval.review.report.build import build_report

    found = build_report(logs, references)
    if output:
        write_page(output, page.render(found))
    if as_json:
        click.echo(json.dumps(found.model_dump(), indent=2, allow_nan=False))
    elif as_csv:
        click.echo(spreadsheet.as_csv(found).encode(), nl=False)
    else:
        table.print_report(found)
    table.print_notes(found, with_groups=as_json or as_csv)
    if output:
        click.echo(f"Wrote {click.format_filename(output)}.", err=True)
