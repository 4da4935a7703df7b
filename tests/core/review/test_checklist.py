from rereview_core.review.checklist import checklist, requirements_in
from rereview_core.review.suggestions import split_suggestion, with_suggestion

BRIEF = """# Retry

- [ ] Try up to
      five times
* [x] Never retry a 4xx
  - [ ] Not even 429
1. [X] Log each try
- A plain item
- [ ]

<!--
- [ ] From the template
-->
````md
```
- [ ] An example
````
> - [ ] Quoted
"""


def test_the_checklist_is_every_task_that_is_not_an_example():
    assert checklist(BRIEF) == [
        "Try up to five times",
        "Never retry a 4xx",
        "Not even 429",
        "Log each try",
        "Quoted",
    ]


def test_picked_lines_give_a_requirement_for_each_item_or_paragraph():
    lines = ["Be quick,", "always.", "", "- [ ] One", "2. Two,", "   wrapped"]
    assert requirements_in(lines) == ["Be quick, always.", "One", "Two, wrapped"]


def test_a_suggestion_comes_back_as_it_went_in():
    for lines in ("    return 1", "```\nx\n```", ""):
        assert split_suggestion(with_suggestion("Why.", lines)) == ("Why.", lines)
    assert split_suggestion("No block.") == ("No block.", None)
