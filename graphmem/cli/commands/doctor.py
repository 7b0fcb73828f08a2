"""`graphmem doctor`"""

from typing import Any

import click

from graphmem.cli.options import STORE_OPTIONS, store_options
from graphmem.cli.output import Shown, show


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def doctor(as_json: bool, **store: Any) -> None:
    """Check Java, the server, the schema and the models. It changes and downloads nothing."""
    from graphmem.cli.doctor.examination import examine

    findings = list(examine(store_options(store)))
    lines = []
    for finding in findings:
        lines.append(f"{finding.status:<8} {finding.check:<10} {finding.detail}")
        lines += [f"{'':<20}→ {finding.fix}."] if finding.fix else []
    problems = sum(finding.status == "problem" for finding in findings)
    lines.append(f"\nProblems: {problems}." if problems else "\nNo problem found.")
    show(Shown(findings, "\n".join(lines)), as_json)
    click.get_current_context().exit(1 if problems else 0)


doctor.params += [option for option in STORE_OPTIONS if option.name != "llm"]
COMMANDS = [doctor]
