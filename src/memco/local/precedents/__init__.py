"""What is learned where commands describe their things: won episodes to follow by analogy, and what is where."""
