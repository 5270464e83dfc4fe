// Takes [value, label] pairs, and keeps the choice if one of them has its label.
function offer(select, choices) {
  const chosen = select.selectedOptions[0]?.textContent;
  fill(select, choices.map(([value, label]) => new Option(label, value)));
  select.selectedIndex = Math.max(choices.findIndex(([, label]) => label === chosen), 0);
}

function matcher(input) {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

async function unpack(holder) {
  const binary = atob(holder.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Data is unpacked only when its section comes near, so that a large run opens as quickly as a small one.
function whenNear(name, show) {
  const holder = byId(`${name}-data`);
  if (!holder) return;
  const status = byId(`${name}-status`);
  status.textContent = "Loading…";
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    unpack(holder).then(show).catch((error) => { status.textContent = `This cannot be shown: ${error.message}`; });
  }, { rootMargin: "600px" });
  observer.observe(holder.parentElement);
}

function showRecords(stores) {
  const [store, kind, filter] = ["store", "kind", "record-filter"].map(byId);

  function listKinds() {
    const kinds = new Set(stores[store.value].records.map(([name]) => name));
    offer(kind, [["", "any"], ...[...kinds].map((name) => [name, name])]);
    listRecords();
  }

  function listRecords() {
    const { records, path } = stores[store.value];
    const matches = matcher(filter);
    const shown = records.filter(([name, text]) => (!kind.value || name === kind.value) && matches(text));
    fill(byId("record-rows"), shown.map(([name, text, support, against, bound]) => element("tr", "",
      element("td", "", name),
      element("td", "", text),
      ...[`${support}`, `${against}`, bound.toFixed(3)].map((figure) => element("td", "number", figure)))));
    byId("record-status").textContent = `${shown.length} of ${records.length} records in ${path}.`;
  }

  offer(store, stores.map((each, index) => [index, each.label]));
  store.onchange = listKinds;
  kind.onchange = filter.oninput = listRecords;
  listKinds();
}

function showEpisodes({ cells, trials, logs, steps, strings }) {
  const [table, cell, outcome, filter, episode] = ["table", "cell", "outcome", "episode-filter", "episode"].map(byId);
  const text = (columns, name, row) => strings[columns[name][row]];
  const ending = (row) => trials.won[row] ? "won" : text(trials, "crash", row) ? "crashed" : "lost";
  const player = (row) => `${text(trials, "agent", row)}, seed ${trials.seed[row]}`;
  const identity = (row) => `${text(trials, "task", row)} · ${player(row)}`;
  let current = null;

  function listCells() {
    offer(cell, cells.flatMap((each, index) => each.table === table.value ? [[index, each.label]] : []));
    listEpisodes();
  }

  function listEpisodes() {
    const { trials: all, setting } = cells[cell.value];
    const matches = matcher(filter);
    const fits = (row) => ["any", ending(row), trials.won[row] ? "won" : "lost"].includes(outcome.value);
    const shown = all.filter((row) => fits(row) && matches(`${text(trials, "goal", row)} ${identity(row)}`));
    fill(episode, shown.map((row) => new Option(
      `${ending(row)} ${trials.steps[row]} · ${text(trials, "goal", row) || text(trials, "task", row)} · ${player(row)}`,
      row)));
    // Staying on the same task shows how another case played it.
    episode.selectedIndex = Math.max(shown.findIndex((row) => identity(row) === current), 0);
    byId("episode-status").textContent = `${shown.length} of ${all.length} episodes. Arm: ${setting}.`;
    showEpisode();
  }

  function showEpisode() {
    const transcript = byId("transcript");
    if (episode.selectedIndex < 0) return fill(transcript, [element("p", "note", "No episode matches.")]);
    const row = Number(episode.value);
    const [goal, opening, briefing, crash] = ["goal", "opening", "briefing", "crash"].map((n) => text(trials, n, row));
    current = identity(row);
    fill(transcript, [
      element("h3", "", goal),
      element("div", "tags", tag(ending(row), trials.won[row] ? "good" : "bad"), tag(`steps: ${trials.steps[row]}`)),
      element("p", "note", current),
      briefing && element("details", "", element("summary", "", "Briefing"), element("p", "text", briefing)),
      opening && element("p", "text", opening),
      element("table", "",
        element("thead", "", element("tr", "",
          ...["step", "advice", "action and observation"].map((heading) => element("th", "", heading)))),
        element("tbody", "", ...logs[trials.log[row]].map(stepRow))),
      crash && element("p", "problem", `Crashed: ${crash}`),
    ].filter(Boolean));
    transcript.scrollTop = 0;
  }

  function stepRow(row, index) {
    const advice = text(steps, "advice", row);
    const chooser = steps.asked[row] ? "chosen by the model" : steps.followed[row] ? "chosen by memory" : "at random";
    return element("tr", "",
      element("td", "", `${index + 1}`),
      element("td", "", advice, element("div", "tags",
        tag(advice ? `confidence ${steps.confidence[row].toFixed(3)}` : "no advice"),
        steps.sure[row] && tag("sure", "good"))),
      element("td", "", element("code", "", text(steps, "action", row)), text(steps, "observation", row),
        element("div", "tags", tag(chooser),
          advice && steps.asked[row] && (steps.followed[row] ? tag("as advised", "good") : tag("not as advised", "bad")))));
  }

  offer(table, [...new Set(cells.map((each) => each.table))].map((name) => [name, name]));
  table.onchange = listCells;
  cell.onchange = outcome.onchange = filter.oninput = listEpisodes;
  episode.onchange = showEpisode;
  listCells();
}

whenNear("record", showRecords);
whenNear("episode", showEpisodes);
