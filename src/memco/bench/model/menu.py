"""What a model may reply at one step: in words for its prompt, and as a grammar or a schema."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec

from memco.bench.choices import Constraint
from memco.bench.forms import SLOT, arguments_in, spelled

_LONGEST_LIST = 100  # actions; about 700 tokens, beyond which the forms and the names say the same in fewer
# It reads alike in GBNF and as a regex. The bound stops a model that rambles, and llama.cpp would put a quote or a
# backslash into JSON unescaped.
_FREE_TEXT = r'[^\[\]\n"\\]{1,100}'
_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")  # re.escape would also escape spaces, which JSON Schema's regexes refuse


class Menu(NamedTuple):
    """Whole actions, and forms whose slots take one of `names` or, with no names, any text."""

    actions: Sequence[str] = ()
    forms: Sequence[str] = ()
    names: Sequence[str] = ()

    @classmethod
    def of(cls, actions: Sequence[str] | None, forms: Sequence[str], advised: object = None) -> "Menu":
        if actions is None:
            return cls(forms=forms)
        if not forms or len(actions) <= _LONGEST_LIST:
            return cls(actions)
        formless = [action for action in actions if not spelled(action, forms)]
        # Such a game takes more than it lists, and a reply must be free to follow the advice.
        unlisted = [advised] if isinstance(advised, str) and advised not in actions else []
        return cls([*formless, *unlisted], forms, arguments_in(actions, forms))

    @property
    def listing(self) -> str:
        """The forms are left to the game's rules, which do not change from step to step."""
        lists = {"Available commands": self.actions, "Names that commands take now": self.names}
        return "\n".join(f"{heading}: {', '.join(items)}" for heading, items in lists.items() if items)

    def held(self, constraint: Constraint) -> dict[str, Any]:
        """The fields of a request that hold its reply to this menu."""
        if constraint == Constraint.NONE or not (self.actions or self.forms):
            return {}
        if constraint == Constraint.GRAMMAR:
            return {"grammar": self._grammar()}
        values = {"pattern": self._pattern()} if self.forms else {"enum": list(self.actions)}
        schema = {
            "type": "object",
            "properties": {"action": {"type": "string", **values}},
            "required": ["action"],
            "additionalProperties": False,
        }
        named = {"name": "action", "strict": True, "schema": schema}
        return {"response_format": {"type": "json_schema", "json_schema": named}}

    def _grammar(self) -> str:
        forms = [" slot ".join(_quoted(form.split(SLOT))) for form in self.forms]
        root = "root ::= " + " | ".join([*_quoted(self.actions), *forms])
        return f"{root}\nslot ::= {' | '.join(_quoted(self.names)) or _FREE_TEXT}" if forms else root

    def _pattern(self) -> str:
        """A regex cannot name a part, so the names would stand in every slot. Its slots take any text."""
        forms = [_FREE_TEXT.join(_escaped(form.split(SLOT))) for form in self.forms]
        return f"^({'|'.join([*_escaped(self.actions), *forms])})$"


def _quoted(texts: Iterable[str]) -> list[str]:
    """GBNF's strings take JSON's escapes."""
    return [msgspec.json.encode(text).decode() for text in texts]


def _escaped(texts: Iterable[str]) -> list[str]:
    return [_SPECIAL.sub(r"\\\g<0>", text) for text in texts]
