def test_a_resumed_worker_trusts_old_state(repo):
    repo.commit({"AGENTS.md": "Run the tests.\n"})
    repo.git("switch", "-qc", "work")
    repo.run("new", "job", "--brief", "-", stdin="Add retries.\n")
    asked = ("job", "--worker", "agent")
    assert "agent never had a handoff" in repo.run("drift", *asked, code=3).stdout
    repo.write({"a.py": "a\n", "b.py": "b\n", "c.py": "c\n"})
    repo.run("handoff", *asked)
    assert repo.run("drift", *asked).stdout == "no drift\n"

    repo.commit(message="Three \x1b[2Jfiles")
    assert "To act on: nothing" in repo.run("drift", *asked).stdout
    repo.git("switch", "-qc", "other")
    repo.write({"a.py": "a2\n", "AGENTS.md": "Run the linter.\n"})
    repo.run("brief", "job", "-", stdin="Add retries, but not for 4xx.\n")

    drift = {item["subject"]: item for item in repo.json("drift", *asked, code=3)["drift"]}
    assert {subject: (item["kind"], item["must_act"]) for subject, item in drift.items()} == {
        "brief": ("brief", True),
        "AGENTS.md": ("instructions", True),
        "branch": ("branch", True),
        "HEAD": ("head", False),
        **dict.fromkeys(("a.py", "b.py", "c.py"), ("files", False)),
    }
    assert all(item["then"] and item["then"] != item["now"] for item in drift.values())
    assert drift["b.py"]["now"] == "committed as it was" and "+a2" in drift["a.py"]["diff"]
    text = repo.run("drift", *asked, code=3).stdout
    assert "+Run the linter." in text and "by reviewer" in text and "\x1b" not in text

    resumed = repo.json("resume", *asked)
    assert resumed["prompt"].startswith("# Since your last handoff")
    assert "but not for 4xx" in resumed["prompt"] and len(resumed["drift"]) == len(drift)
    assert repo.json("drift", *asked)["drift"] == []
