from rereview.commands.main import run

run()
