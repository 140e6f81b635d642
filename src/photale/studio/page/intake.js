// Taking in photos: dropped, chosen one by one, or a whole folder.

const PHOTO = /^[^.].*\.(jpe?g|jpe|jfif|mpo|a?png|webp|avif|hei[cf]|hif|gif|tiff?|bmp)$/i;

async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((...settle) => entry.file(...settle))];
  const reader = entry.createReader(), files = [];
  for (let entries; (entries = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    for (const inner of entries) if (!/^[.@]/.test(inner.name)) files.push(...await filesIn(inner));
  }
  return files;
}

export function onPhotos(take) {
  const taken = (files) => take(files.filter((file) => PHOTO.test(file.name)));
  for (const name of ["photos", "folder"]) {
    const input = document.getElementById(name);
    document.getElementById(`pick-${name}`).onclick = () => input.click();
    input.onchange = () => {
      taken([...input.files].filter((file) => !/\/[.@]/.test(file.webkitRelativePath)));
      input.value = "";
    };
  }
  const brought = ({ types }) => types.includes("Files") && !types.includes("photale/scene");
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", brought(event.dataTransfer));
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", async (event) => {
    document.body.classList.remove("dropping");
    if (event.dataTransfer.types.includes("photale/scene")) event.preventDefault();
    if (!brought(event.dataTransfer)) return;
    event.preventDefault();
    const found = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesIn(entry) : [item.getAsFile()];
    });
    taken((await Promise.all(found)).flat());
  });
}
