"""Writes the list of rules at the end of docs/audit.md: make docs"""

from sitemapper.analysis.audit import SUBJECTS
from tests.support.product import PROJECT

HEADING = "## The rules\n"


def rules_as_markdown():
    lines = [HEADING]
    for subject in SUBJECTS:
        lines += [
            f"### {subject.subject}\n",
            "| Rule | Severity | Why it matters, and how to fix it |",
            "|---|---|---|",
        ]
        lines += [
            f"| `{rule.name}` | {rule.severity} | **{rule.title}.** {rule.advice} |"
            for rule in subject.checks
        ]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    path = PROJECT / "docs/audit.md"
    path.write_text(path.read_text().partition(HEADING)[0] + rules_as_markdown())
