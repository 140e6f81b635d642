// The list of scenes. A scene keeps its element from one drawing to the next, and with it the keyboard's focus.

import { choosable, editable, fill, fillEmotions } from "./fields.js";

const list = document.querySelector("#scenes");

function created(key, photo, actions) {
  const item = document.querySelector("#scene").content.firstElementChild.cloneNode(true);
  const part = (name) => item.querySelector(`.${name}`);
  const open = (shown) => {
    part("drawer").hidden = !shown;
    part("more").setAttribute("aria-expanded", shown);
  };
  item.dataset.key = key;
  item.querySelector("img").src = photo;
  editable(part("sentence"), (sentence, saved) => actions.edit(key, { sentence }, saved));
  editable(part("chapter"), (chapter, saved) => actions.edit(key, { chapter }, saved));
  editable(part("caption"), (caption, saved) => actions.steer(key, { caption }, saved));
  choosable(part("emotion"), (emotion, saved) => actions.steer(key, { emotion }, saved));
  part("rewrite").onclick = () => {
    if (!part("release").hidden) open(true);
    actions.rewrite(key);
  };
  part("release").onclick = () => {
    part("rewrite").focus();
    actions.edit(key, { sentence: null });
  };
  part("more").onclick = () => open(part("drawer").hidden);
  part("alternatives").onclick = ({ target }) => {
    if (!target.matches("button")) return;
    part("more").focus();
    actions.edit(key, { sentence: target.textContent });
  };
  part("earlier").onclick = () => actions.move(key, (index) => index - 1);
  part("later").onclick = () => actions.move(key, (index) => index + 1);
  part("remove").onclick = () => {
    (item.nextElementSibling ?? item.previousElementSibling)?.querySelector(".remove").focus();
    actions.remove(key);
  };
  item.querySelector("img").ondragstart = ({ dataTransfer }) => dataTransfer.setData("photale/scene", key);
  item.ondrop = ({ dataTransfer }) => {
    const moved = dataTransfer.getData("photale/scene");
    if (moved) actions.move(moved, () => [...list.children].indexOf(item));
  };
  return item;
}

function update(item, scene, index, scenes, colours) {
  const part = (name) => item.querySelector(`.${name}`);
  const chosen = scene.own.includes("emotion");
  item.style.setProperty("--emotion", colours[scene.emotion.split("+")[0]] ?? colours.neutral);
  item.classList.toggle("writing", Boolean(scene.writing));
  item.querySelector("img").alt = scene.caption || scene.name;
  part("chapter").hidden = index ? scene.chapter === scenes[index - 1].chapter : !scenes.some((other) => other.chapter);
  for (const name of ["chapter", "sentence", "caption"]) fill(part(name), scene[name]);
  part("sentence").setAttribute("aria-label", `Sentence ${index + 1}`);
  part("sentence").placeholder = scene.writing ? "Writing…" : "Not told yet";
  part("emotion").setAttribute("aria-label", `Emotion ${index + 1}`);
  fillEmotions(part("emotion"), colours, chosen ? scene.emotion : "auto", !chosen && scene.emotion ? `Auto: ${scene.emotion}` : "Auto");
  part("name").textContent = scene.name;
  part("release").hidden = !scene.own.includes("sentence");
  part("earlier").setAttribute("aria-disabled", index === 0);
  part("later").setAttribute("aria-disabled", index === scenes.length - 1);
  part("alternatives").replaceChildren(
    ...scene.alternatives.map((textContent) => Object.assign(document.createElement("button"), { textContent })));
}

export function drawScenes(story, colours, actions) {
  const focused = document.activeElement;
  const known = new Map([...list.children].map((item) => [item.dataset.key, item]));
  const keys = new Set(story.scenes.map((scene) => scene.key));
  for (const [key, item] of known) if (!keys.has(key) || list.dataset.story !== story.id) { item.remove(); known.delete(key); }
  list.dataset.story = story.id;
  story.scenes.forEach((scene, index) => {
    const item = known.get(scene.key) ?? created(scene.key, `/api/stories/${story.id}/scenes/${scene.key}/photo`, actions);
    update(item, scene, index, story.scenes, colours);
    if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
  });
  if (focused !== document.activeElement) focused.focus();
}
