// Shows the page that the address names.
import { findToken, get, signIn, signOut, token } from "./api.js";
import { episodePage, episodesPage } from "./episodes.js";
import { graphPage, graphsPage } from "./graphs.js";
import { counted, labelled, make, note, show } from "./parts.js";
import { recordPage, recordsPage } from "./records.js";
import { trialPage } from "./trial.js";

const PAGES = new Map(Object.entries({
  records: recordsPage, record: recordPage, episodes: episodesPage, episode: episodePage,
  graphs: graphsPage, graph: graphPage, try: trialPage,
}));

function takeTokenFromLink() {
  if (!location.hash.startsWith("#token=")) return;
  signIn(location.hash.slice("#token=".length));
  history.replaceState(null, "", "#records");
}

async function route() {
  takeTokenFromLink();
  const [asked, parameters] = location.hash.slice(1).split("?");
  const name = PAGES.has(asked) ? asked : "records";
  const notice = byId("notice");
  notice.textContent = notice.dataset.next ?? "";
  delete notice.dataset.next;
  for (const tab of byId("tabs").children) tab.ariaCurrent = tab.hash.startsWith(`#${name}`) ? "page" : null;
  await show(byId("main"), async () => {
    const team = await get("team");
    const episodes = team.agents.reduce((sum, [, count]) => sum + count, 0);
    byId("totals").textContent = `${counted(team.agents.length, "agent")}, ${counted(episodes, "episode")}`;
    byId("tabs").hidden = byId("sign-out").hidden = false;
    return PAGES.get(name)(team, Object.fromEntries(new URLSearchParams(parameters)));
  });
  scrollTo(0, 0);
}

function askForToken() {
  const input = make("input", { type: "password", required: true, autocomplete: "off" });
  const form = make("form", { className: "sign-in", onsubmit(event) {
    event.preventDefault();
    signIn(input.value.trim());
    route();
  } }, element("article", "",
    element("h1", "", "Sign in"),
    note("On a server, give an admin’s token. With memco ui, open the link that it printed."),
    token() && make("p", { className: "problem", role: "alert" }, "That token does not open the inspector."),
    labelled("Token", input),
    make("button", { className: "solid" }, "Sign in")));
  byId("tabs").hidden = byId("sign-out").hidden = true;
  byId("totals").textContent = "";
  show(byId("main"), async () => [form]).then(() => input.focus());
}

addEventListener("hashchange", route);
addEventListener("refused", askForToken);
byId("sign-out").onclick = signOut;
takeTokenFromLink();
await findToken();
route();
