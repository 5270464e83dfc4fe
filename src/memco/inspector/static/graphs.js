// Local graphs: a list, and one as a picture.
import { get } from "./api.js";
import {
  agentOptions, choice, counted, figure, heading, labelled, link, note, pager, results, search, stored, table,
} from "./parts.js";
import { picture } from "./picture.js";

export function graphsPage(team, values) {
  if (!team.agents.length) return [heading("Local graphs"), note("This store holds no episodes yet.")];
  values.agent ??= team.agents[0][0];
  const [holder, update] = results("graphs", values, async () => {
    const listing = await get("graphs", values);
    const { agent } = values;
    return [listing.items.length && table([
      ["Graph", "lead", ({ id, title, hint }) =>
        link("graph", { agent, id }, element("strong", "", `${title}: `), stored(hint))],
      ["Cards", "number", (graph) => figure(graph.cards)],
      ["Episodes", "number", (graph) => graph.episodes ? `≥ ${figure(graph.episodes)}` : ""],
    ], listing.items), pager(listing, "graph", update)];
  });
  return [
    heading("Local graphs"),
    note("What one agent knows of its own surroundings. An episode’s page links to the graph that it went into."),
    element("article", "", element("div", "controls",
      labelled("Agent", choice(agentOptions(team), values.agent, (agent) => update({ agent }))),
      search("Containing", values.q, (q) => update({ q }))), holder),
  ];
}

export async function graphPage(team, values) {
  const graph = await get("graph", values);
  const titles = new Map(graph.columns.flat().map((card) => [card.id, card.title]));
  const leftOut = `${counted(graph.cards_left_out, "card")} and ${counted(graph.arrows_left_out, "arrow")}`;
  return [
    heading(element("span", "", link("graphs", { agent: values.agent }, stored(values.agent)), " / ", graph.title)),
    note(graph.key, " Thick arrows have more episodes behind them, and dashed ones lead back or across. ",
      "Point at a card to see all of its own."),
    (graph.cards_left_out || graph.arrows_left_out) && note(`To keep it readable, the picture leaves out ${leftOut}.`),
    element("article", "scroll", picture(graph)),
    graph.arrows.length && element("details", "", element("summary", "", "The arrows as a table"), element("article", "",
      table([
        ["From", "name", (arrow) => stored(titles.get(arrow.source))],
        ["By", "name", (arrow) => stored(arrow.label)],
        ["To", "name", (arrow) => stored(titles.get(arrow.target))],
        ["Episodes", "number", (arrow) => figure(arrow.support)],
      ], graph.arrows))),
  ];
}
