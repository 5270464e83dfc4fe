// Records: a list, and one with its evidence.
import { get } from "./api.js";
import { episodeTable } from "./episodes.js";
import {
  agentOptions, change, chips, choice, figure, figures, heading, labelled, link, meter, note, pager, results, search,
  stored, table,
} from "./parts.js";

const STANDINGS = [["admitted", "Global: admitted"], ["candidates", "Global: not admitted"], ["blocked", "Blocked"]];
const ORDERS = [["kind", "Kind"], ["bound", "Bound"], ["votes", "Votes"]];
const OWN = "agent:";

const bound = (team, record) => element("span", "bound", meter(record.bound, team.minBound), record.bound.toFixed(2));
const isForgotten = (record) => record.blocked && !record.support;

// Roles such as <A> stand out. The pieces are still only text.
function worded(text) {
  const pieces = text.split(/(<[A-Z]+'*>)/);
  return element("bdi", "", ...pieces.map((piece, at) => at % 2 ? element("var", "", piece) : piece));
}

export function recordColumns(team, agent, { withScope = false } = {}) {
  const to = (record) => ({ key: record.key, agent: record.scope === "local" && agent });
  return [
    ["Record", "lead", (record) => element("div", "",
      isForgotten(record) ? `${record.key}: ${record.text} ` : link("record", to(record), worded(record.text)), " ",
      withScope && tag(record.scope), record.blocked && tag("blocked", "bad"),
      isForgotten(record) && !team.frozen && unblocker(record))],
    ["Kind", "optional", (record) => tag(record.kind)],
    ["For", "number", (record) => figure(record.support)],
    ["Against", "number", (record) => figure(record.against)],
    ["Bound", "number", (record) => bound(team, record)],
  ];
}

export function recordsPage(team, values) {
  const [holder, update] = results("records", values, async () => {
    const { records, kinds } = await get("records", values);
    const counts = Object.entries({ ...values.kind && { [values.kind]: 0 }, ...kinds });
    const all = ["", "all", counts.reduce((sum, [, count]) => sum + count, 0)];
    return [
      chips([all, ...counts.map(([kind, count]) => [kind, kind, count])], values.kind ?? "", (kind) => update({ kind })),
      records.items.length && table(recordColumns(team, values.agent), records.items),
      pager(records, "record", update),
    ];
  });
  const memories = [...STANDINGS, ...agentOptions(team).map(([name]) => [OWN + name, `Local: ${name}`])];
  const pick = (value) =>
    update(value.startsWith(OWN) ? { agent: value.slice(OWN.length), standing: "" } : { agent: "", standing: value });
  return [
    heading("Records"),
    note(`Votes count episodes, and the bound is their Wilson lower bound. Global memory asks for ${team.minBound}.`),
    element("article", "", element("div", "controls",
      labelled("Memory", choice(memories, values.agent ? OWN + values.agent : values.standing, pick)),
      search("Containing", values.q, (q) => update({ q })),
      labelled("Order", choice(ORDERS, values.order, (order) => update({ order })))), holder),
  ];
}

export async function recordPage(team, values) {
  const { record, agent, admitted, reason } = await get("record", values);
  const sides = [["for", "Episodes for", record.support], ["against", "Episodes against", record.against]];
  const [holder] = results("record", values, async (update) => [
    chips(sides, values.side ?? "for", (side) => update({ side })),
    ...episodeTable(await get("voters", values), update),
  ]);
  return [
    heading(worded(record.text), !team.frozen && (record.blocked ? unblocker(record) : blocker(record))),
    element("div", "tags", tag(record.kind), tag(agent === null ? "global" : stored(`local to ${agent}`)),
      tag(record.key), record.blocked && tag("blocked", "bad")),
    element("article", "",
      figures(["For", figure(record.support)], ["Against", figure(record.against)], ["Bound", bound(team, record)]),
      element("p", `verdict ${admitted ? "good" : "bad"}`,
        element("strong", "", admitted ? "In global memory: " : "Not in global memory: "), `${reason}.`)),
    element("article", "", holder),
  ];
}

const blocker = (record) => change({
  label: "Block record", call: "block", id: record.key, subject: record.text, done: "The record is blocked.",
  consequence: "It leaves global memory and every agent’s advice. Its votes are kept, and you can unblock it.",
});

const unblocker = (record) => change({
  label: "Unblock record", call: "unblock", id: record.key, subject: record.text, done: "The record is unblocked.",
  consequence: "Its votes will again decide whether agents are advised from it.", tone: "",
});
