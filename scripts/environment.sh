# Sourced with $project set. `prepare FOLDER [EXTRAS]` makes a virtual environment with the
# project in it, and again only after pyproject.toml has changed.

find_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return
        fi
    done
    echo "rereview needs Python 3.11 or newer, and there is none on PATH." >&2
    exit 1
}

prepare() {
    stamp="$1/installed${2:+-$2}"
    wanted="$project $(cksum <"$project/pyproject.toml")"
    [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && [ -x "$1/bin/python" ] && return
    echo "Setting up $1 (only this once) ..." >&2
    if ! "$1/bin/python" -m pip --version >/dev/null 2>&1; then
        find_python
        "$python" -m venv --clear "$1" >&2 || {
            echo "Cannot make a virtual environment. On Debian, install python3-venv." >&2
            exit 1
        }
    fi
    "$1/bin/python" -m pip install --quiet --editable "$project${2:+[$2]}" >&2
    # pip compiles what it copies, but not a project that it only links to.
    "$1/bin/python" -m compileall -q "$project/core" "$project/tui" >&2
    echo "$wanted" >"$stamp"
}
