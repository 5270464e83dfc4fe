"""Memory in a loop of your own: uv run --extra openai python examples/openai_loop.py"""

import json

import shop
from openai import OpenAI

import memco
from memco.integrations.openai import Run

FUNCTIONS = {"cancel": shop.cancel, "refund": shop.refund}
SCHEMA = {"type": "object", "properties": {"order": {"type": "string"}}, "required": ["order"]}
TOOLS = [
    {"type": "function", "function": {"name": name, "description": function.__doc__, "parameters": SCHEMA}}
    for name, function in FUNCTIONS.items()
]
MAX_TURNS = 10

with memco.open("team.db") as team, OpenAI() as client:
    for order, task in shop.TASKS.items():
        run = Run(team, "desk")
        messages = [{"role": "system", "content": shop.PROMPT}, {"role": "user", "content": task}]
        for _ in range(MAX_TURNS):
            reply = client.chat.completions.create(model=shop.MODEL, messages=run.advised(messages, TOOLS), tools=TOOLS)
            messages.append(message := reply.choices[0].message)
            if not message.tool_calls:
                break
            for call in message.tool_calls:
                try:
                    result = FUNCTIONS[call.function.name](**json.loads(call.function.arguments))
                except (KeyError, TypeError, ValueError) as error:
                    result = f"Error: {error!r}"
                    run.failed(call.id)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        run.finish(order in shop.refunded, messages)
        print(message.content)
