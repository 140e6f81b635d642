// The studio: the open story, what can be done to it, and the shelf of the others.

import { drawArc } from "./arc.js";
import { call, complain, lines, queue, say, send } from "./client.js";
import { choosable, editable, fill, fillEmotions } from "./fields.js";
import { onPhotos } from "./intake.js";
import { drawScenes } from "./scenes.js";

const $ = (id) => document.getElementById(id);
const colours = await call("GET", "emotions");
let story = null;

const at = (path = "") => `stories/${story.id}${path}`;
const count = (number) => `${number} photo${number === 1 ? "" : "s"}`;

function show(next) {
  story = next;
  $("welcome").hidden = $("shelf").hidden = Boolean(story);
  $("story").hidden = $("tools").hidden = !story;
  document.title = story ? `${story.title} · Photale` : "Photale";
  if (!story) return;
  for (const name of ["title", "dateline", "about"]) fill($(name), story[name]);
  const moods = new Set(story.scenes.map((scene) => (scene.own.includes("emotion") ? scene.emotion : "auto")));
  fillEmotions($("mood"), colours, moods.size === 1 ? [...moods][0] : "auto", "Fit the photos");
  if (moods.size > 1 && !("unsaved" in $("mood").dataset)) $("mood").add(Object.assign(new Option("By photo", "", true, true), { disabled: true }));
  fill($("voice"), story.voice);
  $("redo").hidden = !story.can_redo;
  $("undo").setAttribute("aria-disabled", !story.can_undo);
  $("tell").textContent = story.scenes.some((scene) => scene.sentence) ? "Tell it again" : "Tell the story";
  $("left-out").textContent = [
    story.left_out && `${count(story.left_out)} left out, as repeats or to keep the story short.`,
    story.skipped.length && `Could not be read: ${story.skipped.join(", ")}.`,
  ].filter(Boolean).join(" ");
  drawScenes(story, colours, actions);
  drawArc($("arc"), story.scenes, colours);
}

async function change(method, path, body, saved) {
  const next = await call(method, at(path), body);
  saved?.();
  show(next);
}

// Marks the scenes that are being written until `job` ends, however it ends.
async function writing(wanted, job) {
  const mark = (test) => show({ ...story, scenes: story.scenes.map((scene) => ({ ...scene, writing: test(scene) })) });
  mark(wanted);
  await job().finally(() => mark(() => false));
}

function tell(amend) {
  say("Looking at the photos…");
  return writing((scene) => !scene.own.includes("sentence"), async () => {
    for await (const event of lines(await send("POST", at("/tell"), { amend }))) {
      say("Writing…");
      if (event.error) {
        await change("GET");
        throw new Error(event.error);
      }
      show(event.story ?? { ...story, scenes: story.scenes.map((s) => (s.key === event.scene.key ? event.scene : s)) });
    }
  });
}

const rewrite = (key, amend) => writing((scene) => scene.key === key, () => change("POST", `/scenes/${key}/rewrite`, { amend }));

// Whether a request changed anything, and so made a step of its own to undo.
async function changed(...request) {
  const before = JSON.stringify([story.voice, story.scenes.map(({ writing, ...scene }) => scene)]);
  await change(...request);
  return before !== JSON.stringify([story.voice, story.scenes]);
}

const actions = {
  edit: (key, fields, saved) => queue("Saving…", () => change("PATCH", `/scenes/${key}`, fields, saved)),
  remove: (key) => queue("Saving…", () => change("DELETE", `/scenes/${key}`)),
  rewrite: (key) => queue("Writing…", () => rewrite(key)),
  steer: (key, fields, saved) => queue("Writing…", async () => {
    if (await changed("PATCH", `/scenes/${key}`, fields, saved)) await rewrite(key, true);
  }),
  move: (key, to) => queue("Saving…", () => {
    const order = story.scenes.map((scene) => scene.key), from = order.indexOf(key);
    order.splice(Math.max(to(from), 0), 0, ...order.splice(from, 1));
    return change("PATCH", "", { order });
  }),
};

for (const name of ["title", "dateline", "about"]) {
  editable($(name), (text, saved) => queue("Saving…", () => change("PATCH", "", { [name]: text }, saved)));
}
for (const name of ["mood", "voice"]) {
  choosable($(name), (value, saved) => queue("Writing…", async () => {
    if (await changed("PATCH", "", { [name]: value }, saved)) await tell(true);
  }));
}
$("tell").onclick = () => queue("Writing…", tell);
$("undo").onclick = () => queue("Undoing…", () => story?.can_undo && change("POST", "/undo"));
$("redo").onclick = () => queue("Redoing…", () => story?.can_redo && change("POST", "/redo"));
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.matches("textarea, input")) return;
  event.preventDefault();
  if (!event.repeat) $(event.shiftKey ? "redo" : "undo").click();
});

for (const button of $("exports").children) {
  button.onclick = () => {
    $("exports").hidePopover();
    queue("Exporting…", async () => {
      const { format } = button.dataset;
      const href = URL.createObjectURL(await (await send("GET", at(`/export/${format}`))).blob());
      Object.assign(document.createElement("a"), { href, download: `${story.title.slice(0, 70)}.${format}` }).click();
    });
  };
}

onPhotos((files) => queue("Taking in the photos…", async () => {
  if (!files.length) throw new Error("none of those files is a photo");
  if (!story) {
    show(await call("POST", "stories"));
    history.pushState(null, "", `#${story.id}`);
  }
  await send("DELETE", at("/uploads"));
  const problems = [];
  for (const [index, file] of files.entries()) {
    say(`Taking in photo ${index + 1} of ${files.length}…`);
    await send("POST", at(`/uploads?name=${encodeURIComponent(file.name)}`), file).catch((error) => problems.push(error.message));
  }
  if (problems.length) complain(`${count(problems.length)} left out: ${problems.slice(0, 3).join("; ")}`);
  if (problems.length === files.length) return;
  say("Choosing photos…");
  await change("POST", "/scenes", { max_photos: $("most").valueAsNumber || null });
  await tellTheUntold();
}));

async function tellTheUntold() {
  const untold = story.scenes.filter((scene) => !scene.sentence);
  if (untold.length && untold.length === story.scenes.length) await tell(true);
  else if (untold.length) await rewrite(untold.at(-1).key, true); // which tells those before it too
}

function listed({ id, title, dateline, keys }) {
  const item = $("listing").content.firstElementChild.cloneNode(true);
  item.querySelector("a").href = `#${id}`;
  if (keys.length) item.querySelector("img").src = `/api/stories/${id}/scenes/${keys[0]}/photo`;
  item.querySelector("strong").textContent = title;
  item.querySelector("span").textContent = [count(keys.length), dateline].filter(Boolean).join(" · ");
  item.querySelector("button").onclick = () => {
    if (!confirm(`Delete “${title}” for good? Your own photos stay where they are.`)) return;
    queue("Deleting…", () => send("DELETE", `stories/${id}`).then(() => item.remove()));
  };
  return item;
}

function open() {
  for (const field of document.querySelectorAll("[data-unsaved]")) field.commit?.();
  queue("", async () => {
    show(null);
    for (const field of document.querySelectorAll("[data-unsaved]")) delete field.dataset.unsaved;
    if (!location.hash) return $("shelf").replaceChildren(...(await call("GET", "stories")).map(listed));
    show(await call("GET", `stories/${encodeURIComponent(location.hash.slice(1))}`));
    await tellTheUntold();
  });
}

addEventListener("hashchange", open);
open();
