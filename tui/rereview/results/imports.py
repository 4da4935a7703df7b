"""An import as JSON, before and after recording."""

from rereview.actions.imports.preview import Item, Preview
from rereview.actions.imports.recording import Imported
from rereview_core.canonical import Json


def import_json(preview: Preview, imported: Imported | None) -> Json:
    return {
        "format": preview.format,
        "tools": list(preview.reading.tools),
        "recorded": imported is not None,
        "findings": [_item_json(preview, i, imported) for i in preview.items if not i.dropped],
        "set_aside": [passage._asdict() for passage in preview.set_aside],
        "claims": [
            {"finding": label, "status": claim.status, "line": claim.passage.source_line}
            for label, claim in preview.claims.items()
        ],
        "left_out": sum(preview.left_out.values()),
        "left_out_by_reason": preview.left_out,
        "absent": still_absent(preview, imported),
        "fixed": [finding.label for finding in imported.fixed] if imported else [],
    }


def _item_json(preview: Preview, item: Item, imported: Imported | None) -> Json:
    candidate, anchor = item.candidate, item.candidate.anchor
    place = {"path": anchor.path, "line": anchor.first or None} if anchor else None
    return {
        "title": candidate.title,
        "severity": candidate.severity,
        "source_line": candidate.source_line,
        "body": candidate.body,
        "location": place,
        "label": imported.findings[item].label if imported else None,
        "repeats": item.repeats,
        "news": preview.news(item) or None,
        "likely_repeats": None if item.repeats else item.resembles,
    }


def still_absent(preview: Preview, imported: Imported | None) -> list[str]:
    fixed = {finding.id for finding in imported.fixed} if imported else set()
    return [finding.label for finding in preview.absent if finding.id not in fixed]
