"""Run a command beside a scripted model, in a network namespace that has only loopback.

usage: mock_model.py PORT SCRIPT LOG COMMAND...

It speaks Anthropic's Messages, OpenAI's Responses and Chat, and Gemini. SCRIPT is a JSON list of
steps: {"text": ...}, {"status": 429}, or {"tool": NAME, "input": {...}} with perhaps a "namespace".
Each request that offers tools takes the next step, and the last step repeats. LOG gets one line of
JSON a request.
"""

import fcntl
import itertools
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

port, script, log = int(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3])
turns, ids = itertools.count(), itertools.count(1)


def anthropic(step, body):
    n = next(ids)
    if "tool" in step:
        block = {"type": "tool_use", "id": f"toolu_{n}", "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step["text"]}
    usage = {"input_tokens": 1, "output_tokens": 1}
    return [
        {
            "type": "message_start",
            "message": {
                "id": f"msg_{n}",
                "type": "message",
                "role": "assistant",
                "model": body.get("model"),
                "content": [],
                "usage": usage,
            },
        },
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "usage": usage,
            "delta": {"stop_reason": "tool_use" if "tool" in step else "end_turn"},
        },
        {"type": "message_stop"},
    ]


def responses(step, body):
    n = next(ids)
    if "raw" in step:
        item = {
            "type": "custom_tool_call",
            "call_id": f"call_{n}",
            "name": step["tool"],
            "input": step["raw"],
        }
    elif "tool" in step:
        item = {
            "type": "function_call",
            "call_id": f"call_{n}",
            "name": step["tool"],
            "arguments": json.dumps(step["input"]),
        }
    else:
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": step["text"]}],
        }
    if "namespace" in step:
        item["namespace"] = step["namespace"]
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{n}"}},
    ]


def chat(step, body):
    if "tool" in step:
        call = {"name": step["tool"], "arguments": json.dumps(step["input"])}
        delta = {
            "tool_calls": [
                {"index": 0, "id": f"call_{next(ids)}", "type": "function", "function": call}
            ]
        }
    else:
        delta = {"role": "assistant", "content": step["text"]}
    return [
        {
            "choices": [
                {
                    "index": 0,
                    "delta": delta,
                    "finish_reason": "tool_calls" if "tool" in step else "stop",
                }
            ]
        }
    ]


def gemini(step, body):
    part = (
        {"functionCall": {"name": step["tool"], "args": step["input"]}}
        if "tool" in step
        else {"text": step["text"]}
    )
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def send(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def note(self, body):
        with log.open("a") as file:
            file.write(json.dumps({"method": self.command, "path": self.path, "body": body}) + "\n")

    def do_GET(self):
        self.note({})
        self.send(404, "application/json", "{}")

    do_HEAD = do_GET

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        self.note(body)
        path = self.path
        if "count" in path.lower():
            return self.send(200, "application/json", '{"input_tokens": 1, "totalTokens": 1}')
        if ":generateContent" in path:  # Gemini's router and other side questions
            said = {
                "reasoning": "x",
                "model_choice": "flash",
                "complexity_reasoning": "x",
                "complexity_score": 1,
                "next_speaker": "user",
            }
            return self.send(
                200, "application/json", json.dumps(gemini({"text": json.dumps(said)}, body)[0])
            )
        steps = json.loads(script.read_text())
        is_turn = body.get("tools") or "/responses" in path
        step = steps[min(next(turns), len(steps) - 1)] if is_turn else {"text": "filler"}
        if "status" in step:
            error = {
                "type": "invalid_request_error",
                "code": step["status"],
                "message": "mock refusal",
            }
            return self.send(
                step["status"], "application/json", json.dumps({"type": "error", "error": error})
            )
        wire = (
            anthropic
            if "/messages" in path
            else responses
            if "/responses" in path
            else chat
            if "/chat/" in path
            else gemini
        )
        events = "".join(
            (f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n"
            for e in wire(step, body)
        )
        return self.send(
            200, "text/event-stream", events + ("data: [DONE]\n\n" if wire is chat else "")
        )


def switch_on_loopback():
    if (found := [name for _, name in socket.if_nameindex()]) != ["lo"]:
        sys.exit(f"This is no isolated network: it has {found}.")
    set_interface_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_interface_flags, struct.pack("16sH22x", b"lo", up))


switch_on_loopback()
server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call(sys.argv[4:]))
