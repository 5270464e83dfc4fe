"""A chat model as a policy, through any OpenAI-compatible endpoint.

`react` writes the prompt, with a `menu`, and reads the `replies`. It asks through `chat`, which tries the `cache`
before the `endpoint`.
"""
