"""Reads goals, commands and observations with the syntax learned so far."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from memco.episodes import Action, Opening
from memco.errors import InputError
from memco.reading.forms import PROSE, UNBOUND, Atom, Entity, Percept, Rule, literal, private
from memco.reading.scripts import runs_on
from memco.reading.text.lexicon import Lexicon, goal_tokens, parse, split
from memco.reading.text.templates import COMMAND_READINGS, Match, Templates, goal_atom
from memco.reading.text.words import (
    EDGE,
    GOAL_LENGTH,
    NAME_WORDS,
    NOT_WORDS,
    STOPS,
    Command,
    Span,
    Words,
    excerpt,
    fold,
    form,
    has_digit,
    is_address,
    is_picture,
    is_word,
    parts,
    spelled,
    stem,
    unnumbered,
    with_and_without_emoji,
)

COMMAND, GOAL, KIND, MARKER = "command", "goal", "kind", "marker"
FORM, OPENER, CLOSER = "form", "opener", "closer"
HEAD_FIRST, HEAD_LAST = Rule("head", "first"), Rule("head", "last")
_RARER = 10  # times as few episodes as another template has, from which one may be a misreading
_REPLY_WORDS = 14  # enough of a reply to tell what happened, before it turns to detail


def kind_parts(name: Words, *, head_first: bool) -> Words:
    """A name less what tells it from others of its kind: its number, or else the word at one end."""
    if (kind := unnumbered(name)) is not None:
        return kind
    return (name[:-1] if head_first else name[1:]) or name


class TextGrammar:
    """Markers tell things of one kind apart. Openers and closers stand just before and after names in observations."""

    def __init__(self) -> None:
        self.commands, self.goals = Templates(), Templates()
        self.kinds: set[str] = set()
        self.markers: set[str] = set()
        self.forms: set[str] = set()
        self.openers: set[str] = set()
        self.closers: set[str] = set()
        self.lexicons: dict[str, Lexicon] = defaultdict(Lexicon)
        """The words of each category of rule."""
        self._heads: Counter[Rule] = Counter()
        self._templates = {COMMAND: self.commands, GOAL: self.goals}
        self._sets = {
            KIND: self.kinds,
            MARKER: self.markers,
            FORM: self.forms,
            OPENER: self.openers,
            CLOSER: self.closers,
        }

    def learn(self, rule: Rule, episodes: int) -> None:
        self.lexicons[rule.category].add(rule.text)
        if rule.category in self._templates:
            self._templates[rule.category].add(rule.text, episodes)
        elif rule.category in self._sets:
            self._sets[rule.category].add(rule.text)
        else:
            self._heads[rule] += episodes

    def read(self, opening: Opening) -> "TextReading":
        return TextReading(self, opening.goal)

    def kind(self, name: Words) -> str:
        """The kind of a name, given in parts. A kind that has been met before wins."""
        head_first = self._heads[HEAD_FIRST] > self._heads[HEAD_LAST]
        usual, other = (" ".join(kind_parts(name, head_first=first)) for first in (head_first, not head_first))
        return next((kind for kind in (" ".join(name), usual, other) if kind in self.kinds), usual)


class TextReading:
    def __init__(self, grammar: TextGrammar, goal: str) -> None:
        self._grammar = grammar
        self._met = Lexicon()
        self._names = self._met, grammar.lexicons[KIND], grammar.lexicons[MARKER]
        self._goal = goal
        self._goal_parts = set(parts(fold(self._goal_words())))
        self._entities: dict[Words, Entity] = {}
        self._first_words: set[str] = set()
        self._acts: dict[str, Atom] = {}
        self._words: Words = ()
        self._pairs: set[tuple[str, str]] | None = None

    def percept(self, observation: str, actions: Sequence[str] | None, after: Atom | None) -> Percept:
        found = self._look_at(text := excerpt(observation))
        offers: dict[Atom, Action] | None = None
        if actions is not None:
            acts = self._acts
            offers = {acts.get(action) or self._parse(action, listed=True): action for action in actions}
            found = self._look_at(text) if runs_on(text) else found  # the list may have shown new words
        mentions = list(self._mentions(found))
        stop = next(index for index, word in enumerate(self._words) if index and word in STOPS)
        return Percept(
            entities=tuple(dict.fromkeys([entity for _, _, entity in mentions])),
            facts=(self._reply(mentions, after),) if after else (),
            heading=" ".join(self._words[1 : min(stop, _REPLY_WORDS)]),
            offers=offers,
        )

    def goals(self) -> list[Atom]:
        """An emoji is taken for an ornament only if the goal reads better without it."""
        if len(self._goal) > GOAL_LENGTH:
            return []
        ranked = [each for found in with_and_without_emoji(self._goal_words()) for each in self._readings(found)]
        return [goal for _, goal in sorted(ranked, key=lambda pair: pair[0])]

    def _goal_words(self) -> list[str]:
        return goal_tokens(self._goal, *self._names, self._grammar.lexicons[GOAL])

    def _look_at(self, text: str) -> list[str]:
        lexicons = self._grammar.lexicons
        found = [EDGE, *split(text, *self._names, lexicons[OPENER], lexicons[CLOSER]), EDGE]
        self._words, self._pairs = fold(found), None
        return found

    def _readings(self, found: list[str]) -> list[tuple[int, Atom]]:
        """The best first, each with how many of its roles' words are strange."""
        words = fold(found)
        ranked = []
        for template, spans, episodes in self._grammar.goals.match(words):
            roles = [self._role(spelled(found[start:end]), words[start:end]) for start, end in spans]
            if all(roles):
                known = [role for role in roles if role and role.kind in self._grammar.kinds]
                extra = sum(len(role.traits) - len(role.kind.split()) for role in known)
                unknown = sum(end - start for start, end in spans) - sum(len(role.name.split()) for role in known)
                rank = (unknown + extra, -episodes, template, spans)
                ranked.append((rank, goal_atom(template, list(filter(None, roles)))))
        return [(rank[0], goal) for rank, goal in sorted(ranked, key=lambda pair: pair[0])]

    def act(self, action: Action) -> Atom:
        if not isinstance(action, str):
            raise InputError("The text reader cannot read a ToolCall. Leave `reader` out, and the right one is chosen.")
        return self._acts.get(action) or self._parse(action, listed=False)

    def write(self, act: Atom) -> Action | None:
        return None if UNBOUND in act.args else act.text

    def _parse(self, action: str, *, listed: bool) -> Atom:
        each = parse(action, *self._names, self._grammar.lexicons[COMMAND])
        if matches := self._grammar.commands.match(each.words, COMMAND_READINGS):
            best = matches[0] if len(matches) == 1 else max(_sound(matches), key=partial(self._fit, each))
            act = Atom(best.template, tuple([self._argument(each, span, listed) for span in best.spans]))
        else:
            spans = each.tail()
            act = Atom(each.template(spans), tuple([self._value(each.cut((a, b)), each.words[a:b]) for a, b in spans]))
        self._acts[action] = act
        return act

    def _fit(self, each: Command, match: Match) -> tuple[bool, bool, int, Match]:
        """A slot should not swallow a word in front of a known name, and should hold something that has been seen."""
        names, known = [each.words[start:end] for start, end in match.spans], self._entities
        tight = all(name in known or name[1:] not in known for name in names)
        return tight, all(map(self._is_attested, names)), match.episodes, match

    def _is_attested(self, name: Words) -> bool:
        """Whether these words are a known name or kind, or follow each other in the last observation."""
        if name in self._entities or " ".join(name) in self._grammar.kinds:
            return True
        if self._pairs is None:
            self._pairs = set(zip(self._words, self._words[1:], strict=False)) | {(word, "") for word in self._words}
        return self._pairs.issuperset(zip(name, (*name[1:], ""), strict=True))

    def _argument(self, each: Command, span: Span, listed: bool) -> Entity:
        words = each.words[span[0] : span[1]]
        if known := self._entities.get(words):
            return known
        thing = self._thing(each.cut(span), words)
        proper = span[0] > 0 and each.is_proper(span) and not has_digit(thing.name)
        has_kind = thing.kind in self._grammar.kinds or (listed and thing.kind and not proper)
        return self._meet(words, thing) if has_kind and not is_address(words) else self._value(thing.name, words)

    def _value(self, name: str, words: Words) -> Entity:
        if len(words) > NAME_WORDS:
            return Entity(name, PROSE, frozenset(parts(words)))
        known = self._entities.get(words)
        return known or self._meet(words, Entity(name, private(" ".join(words)), frozenset(parts(words))))

    def _thing(self, name: str, words: Words) -> Entity:
        pieces = parts(words)
        return Entity(name, self._grammar.kind(pieces), frozenset(pieces))

    def _meet(self, words: Words, entity: Entity) -> Entity:
        self._entities[words] = entity
        self._first_words.add(words[0])
        self._met.add(" ".join(words))
        return entity

    def _role(self, name: str, words: Words) -> Entity | None:
        """The role that a goal's words name, or None if they add to a kind something that no name here would."""
        grammar = self._grammar
        pieces = tuple([stem(part, grammar.kinds.__contains__) for part in parts(words)])
        kind = grammar.kind(pieces)
        # A role may be typed as it stands, and a goal in capitals does not show how a known kind is written.
        name = name.lower() if self._goal.isupper() and " ".join(words) in grammar.kinds else name
        role = Entity(name, kind, frozenset(pieces))
        extra = [piece for piece in pieces if piece not in role.kind.split() and not has_digit(piece)]
        if role.kind not in grammar.kinds or grammar.markers.issuperset(extra) or words in self._entities:
            return role if pieces else None
        # It may be a new marker, or wording that changes the task. Either way its kind is not one that we know.
        return Entity(name, " ".join(pieces), role.traits) if grammar.markers else None

    def _mentions(self, found: list[str]) -> Iterator[tuple[int, int, Entity]]:
        words, openers, first_words = self._words, self._grammar.openers, self._first_words
        done = 0
        for start in range(1, len(words) - 1):
            opened = words[start - 1] in openers
            if start >= done and (opened or words[start] in first_words):
                end = start
                while end - start < NAME_WORDS and words[end] not in NOT_WORDS:
                    end += 1
                for stop in range(end, start, -1):
                    entity = self._entities.get(words[start:stop]) or (opened and self._new_name(found, start, stop))
                    if entity:
                        done = stop
                        yield start, stop, entity
                        break

    def _new_name(self, found: list[str], start: int, end: int) -> Entity | None:
        """A thing that no command has named yet, if these words stand and look as names do."""
        grammar, words, after = self._grammar, self._words[start:end], self._words[end]
        if (
            is_word(after) and after not in grammar.closers and not is_picture(after)
        ) or not grammar.openers.isdisjoint(words):
            return None
        if (build := form(words)) not in grammar.forms or is_address(words):
            return None
        thing = self._thing(spelled(found[start:end]), words)
        likely = thing.kind in grammar.kinds or ("9" in build and thing.kind and not thing.name[0].isupper())
        return self._meet(words, thing) if likely or thing.kind in self._goal_parts else None

    def _reply(self, mentions: list[tuple[int, int, Entity]], act: Atom) -> Atom:
        """How a reply begins, with the action's entities as slots, up to the first other thing that it names."""
        words: list[str] = []
        about: list[Entity] = []
        done = 0
        for start, end, entity in [*mentions, (len(self._words), 0, None)]:
            stretch = filter(is_word, self._words[done : min(start, done + 3 * _REPLY_WORDS)])
            words += ["9" if has_digit(word) else literal(word) for word in stretch]
            if entity is None or entity not in act.args or len(words) >= _REPLY_WORDS:
                break
            about += [entity] * (entity not in about)
            words.append(f"{{{about.index(entity)}}}")
            done = end
        return Atom(" ".join(words[:_REPLY_WORDS]), tuple(about))


def _sound(matches: list[Match]) -> list[Match]:
    """Less any rare template with nothing in its slots but the usual one's wording, as `walk {0} long hall` has."""
    usual = max(matches, key=lambda match: (match.episodes, match))
    named = {at for start, end in usual.spans for at in range(start, end)}

    def is_misread(match: Match) -> bool:
        slots = {at for start, end in match.spans for at in range(start, end)}
        return bool(slots and named) and named.isdisjoint(slots) and _RARER * match.episodes <= usual.episodes

    return [match for match in matches if not is_misread(match)]
