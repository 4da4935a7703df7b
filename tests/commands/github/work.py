"""The file under review, as the base and two heads have it."""

START = "".join(f"step_{n} = run({n})\n" for n in range(1, 41))
# Line 5 is replaced by two, and line 30 (now 31) is changed: two hunks.
FIRST = START.replace("step_5 = run(5)\n", "delay = 2**tries\nsleep(delay)\n").replace(
    "run(30)", "retry(30)"
)
SECOND = "import time\n\n" + FIRST.replace("2**tries", "min(2**tries, 60)")
