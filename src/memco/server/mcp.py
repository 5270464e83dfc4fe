"""The MCP server over HTTP. It keeps no session, and the token decides the agent."""

from typing import Any

from mcp.server.mcpserver import Context
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette

from memco.errors import InputError
from memco.integrations.mcp import create_server
from memco.server.callers import token
from memco.server.spool import Spool
from memco.team import Team

PATH = "/mcp"


def create_mcp_app(team: Team, spool: Spool, max_body: int) -> Starlette:
    # A page that rebinds a name to this host still lacks a token, and checking hosts would refuse every proxy.
    security = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    return create_server(team, _agent, open_episodes=spool).streamable_http_app(
        streamable_http_path=PATH,
        json_response=True,
        stateless_http=True,
        max_request_body_size=max_body,
        transport_security=security,
    )


def _agent(context: Context[Any, Any]) -> str:
    request = context.request_context.request
    if request is None or (agent := token(request).agent) is None:
        raise InputError("An admin's token stands for no agent. Connect with an agent's token.")
    return agent
