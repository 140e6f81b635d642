// The arc as a picture: a row for each emotion in play, a column for each photo.

const WIDTH = 280, LEFT = 84, RIGHT = 12, ROW = 24;

function shape(kind, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", kind);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

function curve(points) {
  return points.map(([x, y], index) => {
    if (!index) return `M${x},${y}`;
    const [fromX, fromY] = points[index - 1], middle = (x + fromX) / 2;
    return `C${middle},${fromY} ${middle},${y} ${x},${y}`;
  }).join("");
}

export function drawArc(svg, scenes, colours) {
  const series = {
    asked: scenes.map((scene) => scene.emotion.split("+")[0]),
    achieved: scenes.map((scene) => Object.keys(scene.achieved)[0]),
  };
  const rows = Object.keys(colours).filter((name) => name === "neutral" || Object.values(series).flat().includes(name));
  const step = (WIDTH - LEFT - RIGHT) / scenes.length;
  const y = (emotion) => (rows.indexOf(emotion) + 0.5) * ROW;
  const radius = Math.max(2, Math.min(7, step / 2));
  const shapes = rows.flatMap((emotion) => [
    shape("text", { x: 0, y: y(emotion) + 4 }, emotion),
    shape("line", { x1: LEFT - 6, x2: WIDTH, y1: y(emotion), y2: y(emotion) }),
  ]);
  for (const [kind, emotions] of Object.entries(series)) {
    const points = emotions.map((name, index) => [LEFT + (index + 0.5) * step, y(name), colours[name]]).filter((p) => p[2]);
    shapes.splice(2 * rows.length, 0, shape("path", { d: curve(points), class: kind }));
    shapes.push(...points.map(([cx, cy, colour]) => shape("circle",
      kind === "asked" ? { cx, cy, r: radius, stroke: colour, fill: "none" } : { cx, cy, r: radius * 0.57, fill: colour })));
  }
  svg.setAttribute("viewBox", `0 0 ${WIDTH} ${rows.length * ROW}`);
  svg.setAttribute("aria-label", `Asked: ${series.asked.join(", ")}. Achieved: ${series.achieved.join(", ")}.`);
  svg.replaceChildren(...shapes);
}
