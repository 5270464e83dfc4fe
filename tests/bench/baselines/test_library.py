from pathlib import Path
from zlib import crc32

import msgspec
import pytest
from bench.baselines.scripted import KETTLE, SMALLEST, TAX, Model, episode, filled, kit
from hypothesis import example, given, settings
from hypothesis import strategies as st

from memco.bench.baselines.library import Library, study
from memco.bench.baselines.options import BaselineOptions
from memco.bench.baselines.rendering import annotated, render
from memco.bench.baselines.retrieval import Retrieval
from memco.bench.choices import BaselineName
from memco.bench.trials import Briefing
from memco.support.advice import count_tokens

# Enough for G-Memory to merge.
HISTORY = [("ab"[n % 2], episode([KETTLE, TAX, "boil an egg"][n % 3], n % 4 > 0, f"way {n}")) for n in range(20)]
VERBS = ["ADD", "AGREE", "EDIT", "REMOVE", "RULE", "LINK", "CONTEXT", "TAGS", "INSERT", "UPDATE", "DELETE", "REFINE"]
every_baseline = pytest.mark.parametrize("name", [name for name in BaselineName if name != BaselineName.ICL])


class Fixed:
    def __init__(self, *entries):
        self.read = lambda goal: list(entries)


def answering(replies):
    return Model({"": lambda prompt: replies[crc32(prompt.encode()) % len(replies)]})


def test_retrieval_gives_the_three_nearest_successes():
    wins = [episode(TAX), episode("boil an egg"), episode("boil some water"), episode()]
    store = filled(Retrieval(), [episode(won=False), *wins, episode()])
    assert store.read(KETTLE) == [render(each) for each in wins[:0:-1]]


def test_stores_take_turns_without_duplicates():
    library = Library({"a": Fixed("own", "both")}, Fixed("both", "pooled", "last"), 100)
    assert library.read("a", KETTLE) == Briefing("own\n\nboth\n\npooled\n\nlast", 4)
    assert library.read("stranger", KETTLE) == Briefing("both\n\npooled\n\nlast", 3)


def test_one_episode_under_different_notes_is_shown_once():
    own, pooled = (Fixed(annotated({"Tags": tags}, episode())) for tags in ("mine", "ours"))
    assert Library({"a": own}, pooled, 1000).read("a", KETTLE).entries == 1


def test_a_long_entry_is_skipped_unless_it_is_the_first():
    assert Library({}, Fixed("one", "long " * 50, "two"), 10).read("a", KETTLE) == Briefing("one\n\ntwo", 2)
    assert Library({}, Fixed("long " * 50), 4).read("a", KETTLE) == Briefing("long long long", 1)
    assert Library({}, Fixed("one"), 1).read("a", KETTLE) == Briefing()


def test_an_agents_store_holds_its_own_episodes_and_the_pool_all():
    model = Model()
    library = study(BaselineName.RETRIEVAL, [("a", episode(TAX)), ("b", episode())], kit(model), SMALLEST)
    assert library.read("a", KETTLE).text == f"{render(episode(TAX))}\n\n{render(episode())}"
    assert library.read("b", KETTLE).text == f"{render(episode())}\n\n{render(episode(TAX))}"
    assert not model.prompts


def test_an_episodes_prompt_is_the_same_in_both_stores():
    model = Model()
    study(BaselineName.MEMRL, HISTORY, kit(model), SMALLEST)
    assert len(set(model.prompts)) == len(HISTORY)


def test_practice_keeps_to_the_budget():
    read = []
    model = Model({"": "INSERT: One two.\nINSERT: Six ten."})
    practice = kit(model, lambda reader, _: read.append(len(reader(KETTLE))) or [])
    study(BaselineName.MEMSKILL, HISTORY[:1], practice, msgspec.structs.replace(SMALLEST, briefing_tokens=5))
    assert max(read) == 1


@every_baseline
def test_no_episodes_give_an_empty_briefing_at_no_cost(name):
    model = Model()
    assert study(name, [], kit(model, practise=None), SMALLEST).read("a", KETTLE) == Briefing()
    assert not model.prompts


@every_baseline
def test_a_study_replays_and_reading_changes_nothing(name):
    replies = ["\n".join(f"{verb} {n}: Point {n}." for verb in VERBS[n::2]) for n in (1, 2, 3)]
    first, second = answering(replies), answering(replies)
    used, fresh = (study(name, HISTORY, kit(model), SMALLEST) for model in (first, second))
    assert first.prompts == second.prompts
    for goal in (KETTLE, TAX, KETTLE):
        used.read("a", goal)
    assert used.read("a", TAX) == fresh.read("a", TAX)
    assert used.read("a", TAX).text


lines = st.text() | st.builds(
    "{} {}{}{}".format,
    st.sampled_from(VERBS),
    st.just("") | st.integers(-1, 3) | st.integers(),
    st.sampled_from([": ", " ", ":\n"]),
    st.text(max_size=8),
)


@every_baseline
@settings(max_examples=8)
@example(["", "ADD: \ud83d x\nINSERT: \ud83d {x}\nTAGS: \ud83d x", "LINK: " + "9" * 5000])
@given(st.lists(st.lists(lines, max_size=8).map("\n".join), min_size=1, max_size=4))
def test_no_reply_crashes_a_baseline(name, replies):
    briefing = study(name, HISTORY, kit(answering(replies)), SMALLEST).read("a", KETTLE)
    assert count_tokens(briefing.text) <= SMALLEST.briefing_tokens


@pytest.mark.parametrize("fields", [{"briefing_tokens": 0}, {"memskill_rounds": 1}, {"rounds": 3}])
def test_bad_options_are_refused(fields):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(fields, BaselineOptions)


def test_every_option_is_documented_with_its_default():
    page = (Path(__file__).parents[3] / "docs" / "baselines.md").read_text(encoding="utf-8")
    for option, default in msgspec.structs.asdict(BaselineOptions()).items():
        assert f"| `{option}` | {default} |" in page
