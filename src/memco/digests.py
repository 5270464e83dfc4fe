"""Short names for content that are the same in every process."""

from hashlib import blake2b

import msgspec


def digest(value: object, size: int = 8) -> str:
    return blake2b(msgspec.json.encode(value, order="deterministic"), digest_size=size).hexdigest()
