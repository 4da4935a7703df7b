"""What a coding agent may do with rereview, and the variables that tell rereview who it is."""

SERVER = "rereview"
# None of these closes a finding, approves, or changes what the reviewer asked for.
WORKER_VERBS = ("submit", "wait", "reply", "resume", "show", "drift", "list")

# Set for an agent that rereview started. It outranks the --worker in an installed hook or server.
WORKER_VARIABLE = "REREVIEW_WORKER"
# Set for a loop's fixer: the loop reviews only once the fixer has ended.
NO_WAIT_VARIABLE = "REREVIEW_NO_WAIT"
# Codex withholds from a server every variable that is not listed.
SERVER_VARIABLES = (
    WORKER_VARIABLE,
    NO_WAIT_VARIABLE,
    "REREVIEW_HOME",
    "REREVIEW_STORE",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    # For calling the reviewer.
    "TMUX",
    "TMUX_PANE",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "DBUS_SESSION_BUS_ADDRESS",
)
