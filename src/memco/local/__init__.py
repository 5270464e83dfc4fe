"""Local memory: what one episode shows, and the records that an agent's episodes add up to."""
