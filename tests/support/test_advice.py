import pytest
from shed import JAMMED, PLAIN, kinds_used, play, teach

import memco
from memco.support.advice import count_tokens


def advice_with(path, *arguments, settings, **options):
    with memco.open(path, frozen=True, settings=memco.Settings(**settings)) as team:
        return play(team, *arguments, **options).advise()


@pytest.mark.parametrize("agent", ["a", "new"])
def test_follows_the_workflow_bound_to_the_things_at_hand(team, agent):
    teach(team, f"bin {PLAIN}")
    script = PLAIN.split()
    advised = [play(team, 31, " ".join(script[:done]), agent=agent).advise() for done in range(len(script) + 1)]
    assert [each.action for each in advised] == [
        "open box 2",
        "take pen 2",
        "wash pen 2",
        "press pen 2",
        "ship pen 2",
        None,
    ]
    assert advised[2].text == 'Plan: wash pen 2; press pen 2; ship pen 2\nYour action now must be exactly "wash pen 2"'
    assert advised[2].entries[0].bindings == {"pen": "pen 2"}
    assert all(each.sure for each in advised[:-1])


def test_the_scenes_graph_says_where_to_look_and_only_to_its_own_agent(team):
    def kitchen(agent):
        shelves = [f"go to shelf {number}" for number in (1, 2, 3)]
        return team.agent(agent).episode("get a mug", "See shelf 1, shelf 2, shelf 3.", actions=shelves), shelves

    for _ in range(3):
        episode, shelves = kitchen("a")
        episode.step("go to shelf 1", "On shelf 1 is nothing.", actions=shelves)
        episode.step("go to shelf 3", "On shelf 3 is mug 1.", actions=[*shelves, "take mug 1"])
        episode.step("take mug 1", "Taken.", actions=shelves)
        episode.finish(True)
    own = kitchen("a")[0].advise()
    assert own.action == "go to shelf 3"
    assert "mug was there in 3 of 3 episodes here." in own.text
    assert kitchen("new")[0].advise().action == "go to shelf 1"


def test_a_failure_brings_its_repair_and_then_the_retry(team):
    teach(team)
    teach(team, JAMMED, jam=True, episodes=3)
    stuck = play(team, 0, "open take wash press", jam=True).advise()
    assert stuck.action == "oil mug 1"
    assert kinds_used(stuck) >= {"repair", "reflection"}
    assert not stuck.sure, "its own suggestion has just failed"
    assert play(team, 0, "open take wash press oil", jam=True, agent="new").advise().action == "press mug 1"


def test_warns_of_an_action_on_offer_that_is_known_to_fail(team):
    teach(team, JAMMED, jam=True)
    advice = play(team, 0, "open take wash", jam=True, agent="new").advise()
    assert advice.action == "oil mug 1"
    assert "Avoid press mug 1" in advice.text
    assert "failure" in kinds_used(advice)
    assert "failure" not in kinds_used(play(team, 0, "open", agent="new").advise()), "pressing is not on offer yet"


def test_a_case_recalls_what_won_this_very_task_when_no_workflow_holds(team):
    teach(team, episodes=1)
    assert "case" in kinds_used(play(team, 0, "open take").advise())
    teach(team, success=False)
    advice = play(team, 0, "open take").advise()
    assert advice.text == "Won here before by: wash mug 1; press mug 1; ship mug 1\nNext: wash mug 1"
    assert not advice.sure
    assert play(team, 1, "open take").advise() == memco.Advice()


@pytest.mark.parametrize(
    "goal", ["", "mug", "destroy a mug", "prepare a mug for burial", "do not prepare a mug for sale"]
)
def test_is_silent_on_a_goal_that_it_does_not_understand(team, goal):
    teach(team)
    assert play(team, 0, goal=goal).advise() == memco.Advice()


@pytest.mark.parametrize("budget", [0, 3, 8, 20, 30])
def test_keeps_within_the_token_budget_in_whole_lines(team, path, budget):
    teach(team, JAMMED, jam=True)
    full = advice_with(path, 0, "open take wash", settings={"token_budget": 1000})
    short = advice_with(path, 0, "open take wash", settings={"token_budget": budget})
    assert not short.text or count_tokens(short.text) <= budget
    assert set(short.text.splitlines()[:-1]) < set(full.text.splitlines()[:-1])
    assert (full.action in short.text) == (budget >= 8)
    assert short.action == full.action


def test_each_memory_can_be_switched_off_and_gives_a_bounded_few(team, path):
    teach(team, JAMMED, jam=True)

    def scopes(**settings):
        return [entry.record.scope for entry in advice_with(path, 0, "open take wash", settings=settings).entries]

    assert set(scopes()) == {"local", "global"}
    assert set(scopes(use_local=False)) == {"global"}
    assert set(scopes(use_global=False)) == {"local"}
    assert scopes(use_local=False, use_global=False) == []
    assert scopes(use_global=False, max_entries=1) == ["local"]


def test_facets_decide_the_ranking(team, path):
    teach(team, JAMMED, jam=True)
    full = advice_with(path, 0, "open take wash", settings={}).entries
    assert full[0].record.kind == "workflow"
    assert full[0].facets == {"state": 1, "phase": 1, "goal": 1}
    assert [entry.score for entry in full] == sorted((entry.score for entry in full), reverse=True)
    assert advice_with(path, 0, "open take wash", settings={"facets": ()}).entries[0].score < full[-1].score


def test_a_similarity_ranks_in_place_of_the_facets(team, path):
    teach(team, JAMMED, jam=True)
    queries = []

    def warnings_first(query, lines):
        queries.append(query)
        return [float(line.startswith("Avoid")) for line in lines]

    advice = advice_with(path, 0, "open take wash", settings={"similarity": warnings_first})
    assert advice.entries[0].record.kind == "failure"
    assert queries[-1] == "prepare a mug for sale\nYou wash mug 1."


@pytest.mark.parametrize("goal", [None, "water the plants"])
@pytest.mark.parametrize("count", [3, 5])
def test_fixed_selection_fills_its_places_whatever_applies(team, path, goal, count):
    teach(team, JAMMED, jam=True)
    adaptive = advice_with(path, 0, "open take", goal=goal, settings={})
    fixed = advice_with(path, 0, "open take", goal=goal, settings={"selection": "fixed", "max_entries": count})
    assert sorted(entry.record.scope for entry in fixed.entries) == ["global"] * count + ["local"] * count
    assert fixed.action == adaptive.action
    assert set(fixed.text.splitlines()) > set(adaptive.text.splitlines())


def test_with_nothing_known_explore_draws_by_the_episodes_id_and_favours_the_goals_words(team):
    def draws():
        actions = ["open bin 1", "open box 1", "wait", "take mug 1"]
        agent = team.agent("a")
        return [agent.episode("get a mug", actions=actions, id=str(number)).explore() for number in range(40)]

    first = draws()
    assert first == draws()
    assert max(first, key=first.count) == "take mug 1"
    assert len(set(first)) == 4


def test_gives_up_when_two_attempts_only_undo_each_other(team):
    teach(team)
    takes = ["take mug 1", "take mug 2"]
    episode = team.agent("a").episode("prepare a mug for sale", "You see mug 1, mug 2.", actions=takes)
    for _ in range(20):
        if (action := episode.advise().action) is None:
            break
        episode.step(action, f"You {action}.", actions=[take for take in takes if take != action])
    assert action is None


def test_tries_what_has_opened_the_way_before_when_a_known_need_is_not_enough(team):
    def fetch(agent, shut):
        """Each step's action, reply and next list. The box with the mug is shut, and the bin may be."""
        goes = ["go to box 1", "go to bin 1"]
        episode = team.agent(agent).episode("bin a mug", "You see box 1, bin 1.", actions=goes)
        episode.step(goes[0], "You are at box 1.", actions=[goes[1], "open box 1"])
        episode.step("open box 1", "In box 1 is mug 1.", actions=[goes[1], "take mug 1 from box 1"])
        episode.step("take mug 1 from box 1", "You take mug 1.", actions=[goes[1]])
        episode.step(goes[1], "You are at bin 1.", actions=[goes[0], *shut])
        return episode

    for _ in range(3):
        episode = fetch("a", ["put mug 1 in bin 1"])
        episode.step("put mug 1 in bin 1", "You put mug 1 in bin 1.", actions=[])
        episode.finish(True)
    assert fetch("new", ["kick bin 1", "open bin 1"]).advise().action == "open bin 1"
