// Episodes: a list, and one step by step.
import { get } from "./api.js";
import {
  address, agentOptions, change, choice, heading, labelled, link, make, pager, results, search, stored, table,
} from "./parts.js";

const OUTCOMES = [["", "Any"], ["won", "Won"], ["lost", "Lost"], ["unknown", "Unknown"]];
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const outcome = ({ success }) => success === null ? tag("unknown") : success ? tag("won", "good") : tag("lost", "bad");
const when = ({ at }) => make("time", { title: at }, TIME.format(new Date(at)));
const goalOf = ({ goal }) => goal.trim() ? goal : "(no goal)";

export function episodeTable(listing, update) {
  return [listing.items.length && table([
    ["Goal", "lead", (episode) => link("episode", { id: episode.id }, stored(goalOf(episode)))],
    ["Agent", "name", (episode) => stored(episode.agent)],
    ["Outcome", "", outcome],
    ["Begun", "optional soft", when],
  ], listing.items), pager(listing, "episode", update)];
}

export function episodesPage(team, values) {
  const [holder, update] = results("episodes", values, async () => episodeTable(await get("episodes", values), update));
  return [heading("Episodes"), element("article", "", element("div", "controls",
    labelled("Agent", choice([["", "All"], ...agentOptions(team)], values.agent, (agent) => update({ agent }))),
    search("Goal or id containing", values.q, (q) => update({ q })),
    labelled("Outcome", choice(OUTCOMES, values.outcome, (outcome) => update({ outcome })))), holder)];
}

export async function episodePage(team, values) {
  const episode = await get("episode", values);
  const { id, agent, graph } = episode;
  const [holder] = results("episode", values, async (update) => {
    const { events } = (values.start ?? 0) === episode.events.start ? episode : await get("episode", values);
    const rows = events.items.map((event, index) => step(episode, event, events.start + index + 1));
    return [element("ol", "steps", !events.start && step(episode, episode.opening, 0), ...rows),
      events.total > events.size && pager(events, "step", update)];
  });
  return [
    heading(stored(goalOf(episode)),
      graph && Object.assign(link("graph", { agent, id: graph }, "Local graph"), { className: "button" }),
      !team.frozen && forgetter(episode)),
    element("div", "tags", outcome(episode), tag(stored(`agent ${agent}`)), tag(when(episode)), tag(stored(`id ${id}`)),
      episode.score !== null && tag(`score ${episode.score}`), episode.reader && tag(stored(`reader ${episode.reader}`))),
    element("article", "", holder),
  ];
}

function step(episode, { action, observation, actions, error, reward }, number) {
  const listed = (title, lines) =>
    lines && element("details", "", element("summary", "", title), stored(lines, "text"));
  return element("li", "", element("span", "ordinal", `${number || "·"}`), element("div", "",
    element("div", "act",
      action === null ? element("span", "soft", number ? "News" : "Opening") : element("code", "", stored(action)),
      error && tag("error", "bad"), reward !== null && tag(`reward ${reward}`, reward > 0 ? "good" : ""),
      link("try", { episode: episode.id, after: number }, "Advice after this")),
    observation && stored(observation, "observation"),
    listed("Available actions", actions), !number && listed("Tools", episode.tools)));
}

const forgetter = (episode) => change({
  label: "Forget episode", call: "forget", id: episode.id, subject: goalOf(episode), done: "The episode is forgotten.",
  consequence: "Its text is erased from the store and its votes are taken back. This cannot be undone.",
  then: () => location.replace(address("episodes")),
});
