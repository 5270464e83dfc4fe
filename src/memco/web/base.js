"use strict";

const byId = (id) => document.getElementById(id);

// Strings are appended as text nodes, so stored text never becomes markup.
function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

// One at a time, as a long list would overflow a call's arguments.
function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

const tag = (label, tone = "") => element("span", `tag ${tone}`, label);
