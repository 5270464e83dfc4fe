"""A chat model as a policy, through any OpenAI-compatible endpoint."""
