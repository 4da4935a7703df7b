"""How hard the fault harnesses try: FAULTS=long for the full run, FAULTS_SEED for other dice."""

import os

SEED = int(os.environ.get("FAULTS_SEED", "1"))


def effort(quick, long):
    return long if os.environ.get("FAULTS") == "long" else quick
