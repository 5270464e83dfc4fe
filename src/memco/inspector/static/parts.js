// The pieces that pages are made of.
import { post, query, Refused } from "./api.js";

const TYPING_PAUSE = 200; // milliseconds
const SEARCH_LENGTH = 200; // as many characters as the server takes

export const make = (name, properties, ...children) => Object.assign(element(name, "", ...children), properties);
export const address = (page, values = {}) => `#${page}?${query(values)}`;
export const link = (page, values, ...children) => make("a", { href: address(page, values) }, ...children);
export const button = (label, className, onclick) => make("button", { type: "button", className, onclick }, label);
export const note = (...children) => element("p", "note", ...children);
export const figure = (number) => number.toLocaleString("en");
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
export const stored = (text, className = "") => element("bdi", className, text); // its direction marks stay inside it
export const labelled = (label, control, className = "") => element("label", className, label, control);
export const reload = () => dispatchEvent(new HashChangeEvent("hashchange"));

export const heading = (title, ...actions) =>
  element("div", "heading", element("h1", "", title), element("div", "actions", ...actions));

// Fills a holder with what `load` gives. Of loads that overlap, only the latest shows.
export async function show(holder, load) {
  const turn = holder.turn = Symbol();
  holder.setAttribute("aria-busy", "true");
  const children = await load().catch((error) => {
    if (error instanceof Refused) dispatchEvent(new Event("refused"));
    return [make("p", { className: "problem", role: "alert" }, error.message)];
  });
  if (holder.turn !== turn) return;
  fill(holder, children.filter(Boolean));
  holder.removeAttribute("aria-busy");
}

// A part of a page that follows `values`. They are kept in the address, so Back and a reload come to the same rows.
export function results(page, values, load) {
  const holder = element("div", "results");
  function update(changes) {
    Object.assign(values, { start: 0 }, changes);
    if (holder.isConnected) history.replaceState(null, "", address(page, values));
    show(holder, () => load(update));
  }
  show(holder, () => load(update));
  return [holder, update];
}

export function choice(options, chosen, onchange) {
  const select = make("select", { onchange: () => onchange?.(select.value) });
  fill(select, options.map(([value, label]) => new Option(label, value, false, value === chosen)));
  return select;
}

export const agentOptions = (team) => team.agents.map(([name]) => [name, name]);

export function search(label, text, onchange) {
  let timer;
  const input = make("input", { type: "search", value: text ?? "", maxLength: SEARCH_LENGTH });
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => onchange(input.value), TYPING_PAUSE);
  };
  return labelled(label, input, "wide");
}

export function chips(options, chosen, onchange) {
  return element("div", "chips", ...options.map(([value, label, count]) => make("button",
    { type: "button", ariaPressed: `${value === chosen}`, onclick: () => onchange(value) },
    label, " ", element("small", "", figure(count)))));
}

// Each column is [heading, class, cell].
export function table(columns, rows) {
  return element("table", "",
    element("thead", "", element("tr", "", ...columns.map(([title, style]) => element("th", style, title)))),
    element("tbody", "", ...rows.map((row) =>
      element("tr", "", ...columns.map(([, style, cell]) => element("td", style, cell(row)))))));
}

export function pager({ items, start, total, size }, noun, update) {
  const last = Math.max(Math.ceil(total / size) - 1, 0) * size;
  const to = (label, position, disabled) => make("button", { type: "button", disabled, onclick() {
    update({ start: position });
    scrollTo(0, 0);
  } }, label);
  if (!start && total <= size) return note(total ? counted(total, noun) : `No ${noun}s.`);
  const range = items.length ? `${figure(start + 1)}–${figure(start + items.length)}` : "None here";
  return element("div", "pager", note(`${range} of ${counted(total, noun)}`),
    to("First", 0, !start), to("Previous", Math.max(start - size, 0), !start),
    to("Next", start + size, start >= last), to("Last", last, start === last));
}

export function meter(share, threshold) {
  const [level, mark] = [element("i", share < threshold ? "low" : ""), element("b")];
  level.style.width = `${100 * share}%`;
  mark.style.left = `${100 * threshold}%`;
  return element("span", "meter", level, threshold && mark);
}

export const figures = (...pairs) => element("dl", "figures",
  ...pairs.map(([label, ...value]) => element("div", "", element("dt", "", label), element("dd", "", ...value))));

// A button that asks first, and then posts `id` to `call`.
export function change({ label, call, id, subject, consequence, done, then = reload, tone = "danger" }) {
  return button(label, tone, () => {
    const outcome = element("div");
    const cancel = Object.assign(button("Cancel", "", () => dialog.close()), { autofocus: true });
    const confirm = button(label, `${tone} solid`, async () => {
      confirm.disabled = cancel.disabled = true;
      await show(outcome, async () => {
        await post(call, { id });
        dialog.close();
        byId("notice").dataset.next = done;
        then();
        return [];
      });
      confirm.disabled = cancel.disabled = false;
    });
    const dialog = make("dialog", { ariaLabel: label, onclose: () => dialog.remove() },
      element("h3", "", `${label}?`), stored(subject, "text"), element("p", "", consequence), outcome,
      element("div", "actions", cancel, confirm));
    byId("main").append(dialog);
    dialog.showModal();
  });
}
