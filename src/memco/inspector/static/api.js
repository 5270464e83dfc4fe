// Calls to the server. The token stays in this tab's storage, which pages on other ports cannot read.

const KEY = `memco token ${location.pathname}`;
const SIBLING_PATIENCE = 150; // milliseconds to wait for a tab that is signed in
const siblings = new BroadcastChannel(KEY);

export class Refused extends Error {}

export const token = () => sessionStorage.getItem(KEY);
export const signIn = (secret) => sessionStorage.setItem(KEY, secret);

export function signOut() {
  siblings.postMessage({ signOut: true });
  leave();
}

function leave() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

// A link opened in a new tab starts with empty storage, so it asks the others.
siblings.onmessage = ({ data }) => {
  if (data.ask && token()) siblings.postMessage({ secret: token() });
  if (data.secret && !token()) signIn(data.secret);
  if (data.signOut) leave();
};

export async function findToken() {
  if (token()) return;
  siblings.postMessage({ ask: true });
  await new Promise((resolve) => setTimeout(resolve, SIBLING_PATIENCE));
}

export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value));
export const get = (name, values = {}) => call(`${name}?${query(values)}`);
export const post = (name, content) => call(name, { method: "POST", body: JSON.stringify(content) });

async function call(path, options = {}) {
  if (!/^[!-~]+$/.test(token() ?? "")) throw new Refused();
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  if (response.status === 401 || response.status === 403) throw new Refused();
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(typeof detail === "string" ? detail : `The server refused this request (${response.status}).`);
}
