// Calling the API. Jobs run one after another, so an edit made while the story is being told lands after it.

const status = document.querySelector("#status");
const problem = document.querySelector("#problem");
let last = Promise.resolve();
let waiting = 0;

problem.querySelector("button").onclick = () => { problem.hidden = true; };
addEventListener("beforeunload", (event) => {
  // With nothing else under way, the field that has the focus is saved as the page goes.
  if (waiting > 1 || document.querySelector(waiting ? "[data-unsaved]" : "[data-unsaved]:not(:focus)")) event.preventDefault();
});

export function say(text) {
  status.textContent = text;
}

export function complain(text) {
  problem.hidden = false;
  problem.querySelector("p").textContent = text[0].toUpperCase() + text.slice(1);
}

export function queue(doing, job) {
  waiting += 1;
  document.body.classList.add("busy");
  last = last.then(async () => {
    say(doing);
    try {
      await job();
      say("Saved");
    } catch (error) {
      say("Not saved");
      complain(error.message);
    }
    document.body.classList.toggle("busy", --waiting > 0);
  });
}

export async function send(method, path, body) {
  const json = body && !(body instanceof Blob);
  const options = json ? { body: JSON.stringify(body), headers: { "content-type": "application/json" } } : { body };
  const response = await fetch(`/api/${path}`, { method, keepalive: method === "PATCH", ...options }).catch(() => {
    throw new Error("the studio is not running: start it again with photale studio");
  });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

export async function call(...request) {
  return (await send(...request)).json();
}

export async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const parts = (rest + chunk.value).split("\n");
    rest = parts.pop();
    yield* parts.map((line) => JSON.parse(line));
  }
}
