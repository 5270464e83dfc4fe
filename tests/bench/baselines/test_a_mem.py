from bench.baselines.scripted import KETTLE, TAX, Model, episode, filled, kit

from memco.bench.baselines.a_mem import AMem
from memco.bench.baselines.rendering import render

DESCRIBE, EVOLVE = "Describe the", "Link the new"


def test_a_new_note_links_to_its_neighbours_and_rewrites_them():
    model = Model(
        {
            DESCRIBE: "KEYWORDS: water\nCONTEXT: Old.\nTAGS:\n- home\n- chores",
            EVOLVE: "LINK: 1, 7\nCONTEXT 1: New.\nTAGS 4: wrong",
        }
    )
    first, second = filled(AMem(kit(model)), [episode(), episode(TAX)]).notes
    assert first.fields == {"keywords": "water", "context": "New.", "tags": "home, chores"}
    assert (second.fields["context"], second.links) == ("Old.", [0])


def test_the_model_sees_five_neighbours():
    model = Model()
    filled(AMem(kit(model)), [episode()] * 8)
    assert [prompt.count("Task:") - 1 for prompt in model.asked(EVOLVE)] == [1, 2, 3, 4, 5, 5, 5]


def test_an_unparseable_reply_stores_the_note_as_it_is():
    episodes = [episode(won=False), episode(TAX)]
    assert filled(AMem(kit(Model({"": "Well, hm."}))), episodes).read(KETTLE) == list(map(render, episodes))


def test_a_read_gives_ten_notes_each_followed_by_its_links():
    store = filled(AMem(kit()), [episode(TAX), *[episode()] * 12])
    store.notes[1].links = [0]
    assert [TAX in entry for entry in store.read(KETTLE)] == [False, True, *[False] * 9]


def test_a_note_is_found_by_its_rewritten_context():
    model = Model({EVOLVE: "CONTEXT 1: Penguins and seals on the Antarctic ice."})
    store = filled(AMem(kit(model)), [episode(TAX), episode("visit the zoo")])
    assert TAX in store.read("penguins in Antarctica")[0]
