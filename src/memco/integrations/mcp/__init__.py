"""Memory as the tools of a Model Context Protocol server."""

from memco.extras import missing

try:
    from mcp.server.mcpserver import MCPServer  # noqa: F401
except ImportError as error:
    raise missing("mcp", "The MCP server") from error

from memco.integrations.mcp.server import create_server

__all__ = ["create_server"]
