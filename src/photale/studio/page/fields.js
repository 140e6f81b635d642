// Text fields and menus that show the saved story without ever overwriting what a person is typing.

export function editable(field, save) {
  field.oninput = () => { field.dataset.unsaved = ""; };
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    commit();
  };
  field.onblur = field.commit = commit;

  function commit() {
    const text = field.value;
    if (!("unsaved" in field.dataset)) return;
    save(text, () => { if (field.value === text) delete field.dataset.unsaved; });
  }
}

export function fill(field, text) {
  if (!("unsaved" in field.dataset) && field.value !== (text ?? "")) field.value = text ?? "";
}

// Arrow keys change a closed menu at every step, so only a choice that stays is acted on.
export function choosable(select, act) {
  let timer;
  select.onchange = () => {
    const { value } = select;
    select.dataset.unsaved = "";
    clearTimeout(timer);
    timer = setTimeout(() => act(value, () => { if (select.value === value) delete select.dataset.unsaved; }), 400);
  };
}

export function fillEmotions(select, colours, chosen, automatic) {
  if ("unsaved" in select.dataset) return;
  const names = new Set([...Object.keys(colours), "joy+sadness", chosen].filter((name) => name && name !== "auto"));
  const label = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("+", " and ");
  select.replaceChildren(new Option(automatic, "auto"), ...[...names].map((name) => new Option(label(name), name)));
  select.value = chosen;
}

addEventListener("pagehide", () => document.activeElement.commit?.());
