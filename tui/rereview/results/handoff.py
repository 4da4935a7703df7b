"""Handoffs as JSON."""

from rereview.actions.handoff.prompting import Delivery
from rereview_core.canonical import Json
from rereview_core.handoff.prompt import Prompt
from rereview_core.review.state import Review


def prompt_json(review: Review, prompt: Prompt) -> Json:
    known = review.findings
    return {
        "id": review.name,
        "lane": review.lane,
        "worker": prompt.worker,
        "prompt": prompt.text,
        "delivered": [finding.label for finding in prompt.findings],
        "left_out": [known[part].label if part in known else part for part in prompt.left_out],
    }


def delivery_json(delivery: Delivery) -> Json:
    return prompt_json(delivery.review, delivery.prompt) | {"lane": delivery.lane}
