"""Serving the tools on standard input and output."""

import inspect
import io
import os
import threading
from collections.abc import Callable, Mapping
from typing import Any

import anyio
from mcp import types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

import rereview
from rereview.mcp.reviewer import REVIEWER_TOOLS
from rereview.mcp.session import Answer, Session, Tool
from rereview.mcp.worker import WORKER_TOOLS
from rereview.results.reply import error_json
from rereview.workspace.system.files import system_failure
from rereview_core.agents.texts import HABITS
from rereview_core.agents.verbs import SERVER
from rereview_core.errors import BadInput, RereviewError
from rereview_core.json_codec import format_json, parse_json
from rereview_core.text import listed


class _Wire(io.TextIOWrapper):
    """Standard output, which records a delivery once its last byte has gone out.

    The SDK never writes the answer to a call that was cancelled, so that one is never recorded.
    """

    def __init__(self, complain: Callable[[str], None]) -> None:
        super().__init__(os.fdopen(os.dup(1), "wb"), "utf-8", newline="\n")
        os.dup2(2, 1)  # Whatever a child prints must stay off the wire.
        self.on_sent: dict[object, Callable[[], object]] = {}
        # Held until the delivery is recorded, so that the client's next call finds it so.
        self.settled = threading.Lock()
        self._complain = complain

    def write(self, line: str) -> int:
        with self.settled:
            written = super().write(line)
            self.flush()
            message = parse_json(line) if self.on_sent else {}
            if "result" in message and (record := self.on_sent.pop(message["id"], None)):
                try:
                    record()
                except RereviewError as error:
                    self._complain(f"The delivery was not recorded, and stays owed. {error}")
        return written


def serve(session: Session, complain: Callable[[str], None]) -> None:
    """Until the client closes our input."""
    tools = WORKER_TOOLS | (REVIEWER_TOOLS if session.role == "reviewer" else {})
    wire = _Wire(complain)

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(*tool) for tool in tools.items()])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        cancel, hello = threading.Event(), context.session.client_params

        def run() -> Answer:
            with wire.settled:
                tool = _parsed(tools, params)
            try:
                return tool.run(session.begin(hello.client_info.name if hello else "", cancel))
            except OSError as error:
                raise system_failure(error) from None

        try:
            answer = await anyio.to_thread.run_sync(run, abandon_on_cancel=True)
        except RereviewError as error:
            return _result(Answer(f"error: {error.message}", error_json(error)), failed=True)
        finally:
            cancel.set()
        if answer.on_sent:
            wire.on_sent[context.request_id] = answer.on_sent
        return _result(answer)

    server = Server(
        SERVER,
        version=rereview.__version__,
        instructions=HABITS if session.role == "worker" else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

    async def run_server() -> None:
        async with stdio_server(stdout=anyio.wrap_file(wire)) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    try:
        anyio.run(run_server)
    except* BrokenPipeError:
        complain("The client has gone. Whatever it did not get stays owed.")
    finally:
        session.close()


def _described(name: str, tool: type[Tool]) -> types.Tool:
    schema = tool.model_json_schema()
    for part in (schema, *schema["properties"].values()):
        del part["title"]  # They repeat the names, and cost the model tokens.
    del schema["description"]
    hints = types.ToolAnnotations(
        read_only_hint=name == "show", destructive_hint=False, open_world_hint=False
    )
    return types.Tool(
        name=name, description=inspect.getdoc(tool), input_schema=schema, annotations=hints
    )


def _parsed(tools: Mapping[str, type[Tool]], params: types.CallToolRequestParams) -> Tool:
    if params.name not in tools:
        raise BadInput("usage", f"There is no tool '{params.name}', only {listed(tools)}.")
    # Models often send null for an argument that they mean to leave out.
    given = {key: value for key, value in (params.arguments or {}).items() if value is not None}
    if _holds_nul(given):
        raise BadInput("usage", "An argument holds a NUL character. Leave that out.")
    try:
        return tools[params.name].model_validate(given)
    except ValidationError as error:
        slips = (f"{'.'.join(map(str, slip['loc']))}: {slip['msg']}" for slip in error.errors())
        known = listed(tools[params.name].model_fields)
        raise BadInput("usage", f"{'; '.join(slips)}. `{params.name}` takes {known}.") from None


def _holds_nul(value: object) -> bool:
    """No command line can, so the actions do not expect it."""
    if isinstance(value, dict):
        return _holds_nul([*value, *value.values()])
    return any(map(_holds_nul, value)) if isinstance(value, list) else "\0" in str(value)


def _result(answer: Answer, *, failed: bool = False) -> types.CallToolResult:
    text = _encodable(answer.text)
    data = parse_json(_encodable(format_json(answer.data, ensure_ascii=False)))
    content = types.TextContent(type="text", text=text)
    return types.CallToolResult(content=[content], structured_content=data, is_error=failed)


def _encodable(text: str) -> str:
    """Source that is not UTF-8 is kept as lone surrogates, which the SDK cannot write."""
    return text.encode("utf-8", "replace").decode()
