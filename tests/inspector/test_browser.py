"""`memco ui` as a person uses it, in Chromium."""

import socket
from urllib.parse import urlencode

import pytest
import serving
from inspector.memories import MARKUP, save, served
from playwright.sync_api import expect
from recording import command, demonstration

import memco


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return save(tmp_path_factory.mktemp("inspector") / "team.db")


@pytest.fixture(scope="module")
def link(path):
    with served(path) as printed:
        yield printed


@pytest.fixture
def visit(tab, link):
    def go(name, **values):
        tab.goto("about:blank")
        tab.goto(f"{link.partition('#')[0]}#{name}?{urlencode(values)}")
        settle(tab)

    tab.goto(link)
    settle(tab)
    return go


def settle(tab):
    expect(tab.locator("h1")).to_be_visible(timeout=20_000)
    expect(tab.locator("[aria-busy]")).to_have_count(0, timeout=20_000)


def press(within, name):
    within.get_by_role("button", name=name).click()


def test_the_link_signs_in_and_leaves_no_secret_in_the_address_or_a_cookie(tab, link):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(link)
    expect(tab.locator("tbody tr").first).to_contain_text("workflow")
    assert link.startswith("http://127.0.0.1:")
    assert all(url.startswith(link.partition("#")[0]) for url in asked)
    assert "token" not in tab.url
    assert tab.context.cookies() == []


def test_a_token_can_be_typed_serves_a_new_tab_and_is_dropped_on_signing_out(tab, link):
    address, secret = link.split("#token=")
    tab.goto(f"{address}#episodes")
    for typed, answer in (("wrong", "does not open"), ("日本", "does not open"), (f" {secret} ", "Goal or id")):
        tab.get_by_label("Token").fill(typed)
        press(tab, "Sign in")
        expect(tab.locator("main")).to_contain_text(answer)
    other = tab.context.new_page()
    other.goto(address)
    expect(other.locator("h1")).to_have_text("Records")
    press(other, "Sign out")
    for each in (tab, other):
        expect(each.locator("h1")).to_have_text("Sign in")


def test_a_record_leads_to_its_episodes_and_on_to_a_graph_and_back(tab, visit):
    tab.get_by_label("Containing").fill("after look_up, call")
    expect(tab.locator("tbody tr")).to_have_count(1)
    tab.locator("tbody a").click()
    expect(tab.locator(".verdict")).to_contain_text("In global memory: its bound is at least 0.35")
    tab.get_by_role("link", name="order W7002").click()
    expect(tab.locator(".steps code").first).to_have_text('refund(order="W7002")')
    tab.get_by_role("link", name="Local graph").click()
    expect(tab.locator(".card h4")).to_have_text(["start", "look_up", "refund"])
    tab.locator(".card").nth(1).hover()
    expect(tab.locator(".board .picked")).to_have_count(2)
    for _ in range(3):
        tab.go_back()
    expect(tab.get_by_label("Containing")).to_have_value("after look_up, call")


def test_episodes_are_paged_and_filtered(tab, visit):
    visit("episodes", agent="kitchen")
    expect(tab.locator("tbody tr")).to_have_count(50)
    press(tab, "Next")
    expect(tab.locator(".pager")).to_contain_text("60 of 60 episodes")
    tab.get_by_label("Outcome").select_option("lost")
    expect(tab.locator("tbody .tag")).to_have_text(["lost"])


def test_a_typed_goal_gets_advice(tab, visit, team):
    before, opening = list(team.episodes()), demonstration(1, "kitchen").opening
    visit("try")
    tab.get_by_label("Goal").fill("sing")
    press(tab, "Advise")
    expect(tab.locator(".results")).to_contain_text("Memory is silent")
    tab.get_by_label("Goal").fill(opening.goal)
    tab.get_by_label("What the agent sees").fill(opening.observation)
    tab.get_by_label("Available actions").fill("\n".join(opening.actions) + "\n\n")
    press(tab, "Advise")
    advice = team.agent("new").episode(opening.goal, opening.observation, actions=opening.actions).advise()
    expect(tab.locator(".advice")).to_have_text(advice.text)
    assert list(team.episodes()) == before


def test_blocking_and_unblocking_wait_for_confirmation(tab, visit, team):
    key, dialog = team.records()[0].key, tab.get_by_role("dialog")
    visit("record", key=key)
    press(tab, "Block record")
    tab.keyboard.press("Enter")  # Cancel has the focus
    expect(dialog).to_have_count(0)
    assert team.blocked() == []
    for label, verdict, blocked in (("Block", "it is blocked", [key]), ("Unblock", "In global memory", [])):
        press(tab, f"{label} record")
        press(dialog, f"{label} record")
        expect(tab.locator(".verdict")).to_contain_text(verdict)
        assert team.blocked() == blocked


def test_forgetting_waits_for_confirmation(tab, visit, team):
    visit("episode", id="desk-3")
    for answer, shown, count in (("Cancel", "W7003", 4), ("Forget episode", "The episode is forgotten", 3)):
        press(tab, "Forget episode")
        press(tab.get_by_role("dialog"), answer)
        expect(tab.locator("body")).to_contain_text(shown)
        assert len(list(team.episodes("desk"))) == count


def test_stored_text_stays_text_and_fits_a_narrow_window(tab, visit, team):
    tab.set_viewport_size({"width": 360, "height": 700})
    key = next(each.key for each in team.records(MARKUP) if MARKUP in each.text)
    own = [
        ("records", {}),
        ("record", {"key": key}),
        ("episodes", {}),
        ("graphs", {}),
        ("graph", {"id": "general/tools"}),
    ]
    for name, values in [*own, ("episode", {"id": MARKUP}), ("try", {"episode": MARKUP})]:
        visit(name, agent=MARKUP, **values)
        expect(tab.locator("main bdi").filter(has_text=MARKUP).first).to_be_visible()
        assert tab.locator("main img, main script, .problem").count() == 0
        assert tab.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 360]


def test_a_frozen_inspector_offers_no_change_and_tells_when_it_has_stopped(tab, path):
    with served(path, "--frozen") as link:
        tab.goto(link)
        tab.locator("tbody a").first.click()
        expect(tab.locator(".verdict")).to_be_visible()
        assert tab.locator(".heading button").count() == 0
    tab.get_by_role("link", name="Episodes").click()
    expect(tab.get_by_role("alert")).to_contain_text("does not answer")


def test_a_server_lets_in_an_admin_until_the_token_is_revoked(tab, team):
    with serving.served(team) as server:
        tab.goto(f"{server.url}/ui")
        for token, answer in (
            (server.token("desk"), "does not open"),
            (team.tokens.issue("me", admin=True), "Records"),
        ):
            tab.get_by_label("Token").fill(token)
            press(tab, "Sign in")
            expect(tab.locator("main")).to_contain_text(answer)
        settle(tab)
        team.tokens.revoke("me")
        tab.locator("tbody a").first.click()
        expect(tab.locator("h1")).to_have_text("Sign in")
        assert "its own inspector" in command("ui", "--store", server.url).err


def test_a_missing_store_and_a_port_in_use_are_refused(tmp_path):
    store = tmp_path / "team.db"
    assert "There is no store" in command("ui", "--store", store).err
    assert not store.exists()
    memco.open(store).close()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = command("ui", "--store", store, "--port", taken.getsockname()[1])
    assert (refused.out, "cannot be used" in refused.err) == ("", True)
