// The advice for a goal, or within a stored episode.
import { get, post } from "./api.js";
import { agentOptions, choice, figures, heading, labelled, link, make, meter, note, show, stored, table } from "./parts.js";
import { recordColumns } from "./records.js";

const linesOf = (area) => area.value.trim() ? area.value.split("\n").map((line) => line.trim()).filter(Boolean) : null;
const draft = {}; // what was typed, so that it is still there after a look at a record

export async function trialPage(team, values) {
  const episode = values.episode && await get("episode", { id: values.episode });
  const [fields, situation] = episode ? storedSituation(episode, values.after) : typedSituation();
  const kept = episode ? { agent: episode.agent } : draft;
  const agent = choice([["", "A new agent"], ...agentOptions(team)], kept.agent, (name) => { kept.agent = name; });
  const reader = choice([["", "The agent’s usual"], ...team.readers.map((name) => [name, name])], kept.reader,
    (name) => { kept.reader = name; });
  const answer = element("div", "results", note("The advice will appear here."));
  const ask = () => show(answer, async () => {
    const name = agent.value;
    return advice(team, name, await post("advice", { ...situation(), agent: name || null, reader: reader.value || null }));
  });
  const form = make("form", { onsubmit(event) {
    event.preventDefault();
    ask();
  } }, ...fields, element("div", "controls", labelled("Agent", agent), labelled("Reader", reader)),
  make("button", { className: "solid" }, "Advise"));
  if (episode) ask();
  return [heading("Try a goal"), note("This is what memory would advise now. Nothing is stored."),
    element("div", "split", element("article", "", form), element("article", "", answer))];
}

function typedSituation() {
  const area = (name, rows) =>
    make("textarea", { rows, value: draft[name] ?? "", oninput() { draft[name] = this.value; } });
  const [goal, observation, actions, tools] = [area("goal", 2), area("seen", 4), area("actions", 5), area("tools", 2)];
  goal.required = true;
  return [
    [labelled("Goal", goal), labelled("What the agent sees", observation),
      labelled("Available actions, one on each line", actions), labelled("Tools, one on each line", tools)],
    () => ({
      opening: { goal: goal.value, observation: observation.value, actions: linesOf(actions), tools: linesOf(tools) },
    }),
  ];
}

function storedSituation({ id, goal, events }, steps) {
  const after = make("input", { type: "number", min: 0, max: events.total, value: steps ?? 0, required: true });
  return [
    [element("h3", "", link("episode", { id }, stored(goal || id))),
      note("Memory has learned from this episode, so its agent may have been advised otherwise at the time."),
      labelled(`After how many of its ${events.total} steps`, after)],
    () => ({ point: { episode: id, after: after.valueAsNumber } }),
  ];
}

function advice(team, agent, { text, action, confidence, sure, entries }) {
  if (!text && action === null) {
    return [element("h3", "", "Memory is silent"),
      note("No record applies. Memory may need a wording that it has seen, and the actions or tools on offer.")];
  }
  return [
    figures(["Action", action === null ? "none" : element("code", "", stored(action))],
      ["Confidence", element("span", "bound", meter(confidence, 0), confidence.toFixed(2), sure && tag("sure", "good"))]),
    element("h4", "", "What the agent is told"), stored(text, "text advice"),
    entries.length && table(recordColumns(team, agent, { withScope: true }), entries.map((entry) => entry.record)),
  ];
}
