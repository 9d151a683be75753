"""Function calling for SmolLM2. Its chat template has no place for tools, so they travel as text.

It was trained to read them from the system message, and to answer with <tool_call>[{...}]</tool_call>.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..reply import Message, Reply

OFFER = """You can call these functions:
<tools>{tools}</tools>

To call one, reply in exactly this form, and write nothing else:
<tool_call>[{{"name": "function_name", "arguments": {{"argument": "value"}}}}]</tool_call>"""
RESULT = "<tool_response>{result}</tool_response>\nNow give the answer in one sentence."


def as_text(messages: Sequence[Message], tools: Sequence[dict[str, Any]]) -> list[Message]:
    """The same chat, with the tools, their calls and their results written into plain messages."""
    instructions = [message["content"] for message in messages if message["role"] == "system"]
    system = "\n\n".join([*instructions, OFFER.format(tools=json.dumps(list(tools)))])
    return [{"role": "system", "content": system}, *(_plain(m) for m in messages if m["role"] != "system")]


def with_calls(reply: Reply) -> Reply:
    """The reply with its calls in the usual form. One whose calls cannot be read stays text."""
    calls = []
    if found := re.search(r"(?s)<tool_call>(.*?)</tool_call>", reply.text):
        try:
            for number, call in enumerate(json.loads(found[1], strict=False), 1):
                function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
                calls.append({"id": f"call_{number}", "type": "function", "function": function})
        except (ValueError, KeyError, TypeError):
            return reply
    if calls:
        return replace(reply, text="", tool_calls=tuple(calls))
    return reply


def _plain(message: Message) -> Message:
    if message["role"] == "tool":
        return {"role": "user", "content": RESULT.format(result=message["content"])}
    if functions := [call["function"] for call in message.get("tool_calls") or ()]:
        calls = ", ".join(f'{{"name": {json.dumps(f["name"])}, "arguments": {f["arguments"]}}}' for f in functions)
        return {"role": "assistant", "content": f"<tool_call>[{calls}]</tool_call>"}
    return message
