"""What the inspector, the server and reports share: styles, a script, and a socket."""
