// The loss after each epoch, as a line in an SVG of 480 by 240.
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 464, 22, 204];

function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

export function drawCurve(svg, losses) {
  const best = Math.min(...losses);
  const low = Math.floor(best * 10) / 10;
  const high = Math.max(Math.ceil(Math.max(...losses) * 10) / 10, low + 0.1);
  const x = (epoch) => LEFT + (RIGHT - LEFT) * (losses.length > 1 ? epoch / (losses.length - 1) : 0.5);
  const y = (loss) => BOTTOM - ((BOTTOM - TOP) * (loss - low)) / (high - low);

  const grid = [low, (low + high) / 2, high].flatMap((level) => [
    shape("line", { x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level) }),
    shape("text", { x: LEFT - 8, y: y(level) + 4, "text-anchor": "end" }, level.toFixed(2)),
  ]);
  const bestEpoch = losses.indexOf(best);
  const summary = `Best: ${best.toFixed(3)}, after epoch ${bestEpoch + 1}`;
  svg.setAttribute("aria-label", summary);
  svg.replaceChildren(
    ...grid,
    shape("polyline", { points: losses.map((loss, epoch) => `${x(epoch)},${y(loss)}`).join(" ") }),
    shape("circle", { cx: x(bestEpoch), cy: y(best), r: 5 }),
    shape("text", { x: (LEFT + RIGHT) / 2, y: BOTTOM + 28, "text-anchor": "middle" }, summary),
  );
}
