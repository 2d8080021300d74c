// Draws the said and did lanes. A line joins a call to the effects that it explains.

const LANE = 44, MARK = 18;

function drawTimeline(canvas, actions, blind, onPick) {
  const width = canvas.clientWidth, scale = devicePixelRatio, pen = canvas.getContext("2d");
  Object.assign(canvas, { width: width * scale, height: canvas.clientHeight * scale });
  pen.scale(scale, scale);
  let from = Infinity, to = -Infinity;
  for (const time of actions.flatMap(action => [action.saidAt || [], action.didAt || []].flat())) {
    from = Math.min(from, time);
    to = Math.max(to, time);
  }
  if (!(from <= to)) return;
  const length = Math.max(to - from, 10), x = time => 6 + (time - from) / length * (width - 18);
  const colors = Object.fromEntries([...LABELS, "line", "muted"].map(name => {
    canvas.style.color = `var(--${name.toLowerCase()})`;
    return [name, getComputedStyle(canvas).color];
  }));

  pen.fillStyle = colors.line;
  for (const lane of [0, 1]) pen.fillRect(0, (lane + 0.5) * LANE, width, 1);
  pen.strokeStyle = colors.UNEVALUABLE;
  for (const stretch of blind) {
    const left = Math.max(0, x(Date.parse(stretch.from))), right = Math.min(width, x(Date.parse(stretch.to)));
    if (right < left) continue;
    pen.save();
    pen.beginPath();
    pen.rect(left, 0, Math.max(right - left, 2), 2 * LANE);
    pen.clip();
    pen.beginPath();
    for (let at = left - 2 * LANE; at < right + 2; at += 7) {
      pen.moveTo(at, 2 * LANE);
      pen.lineTo(at + 2 * LANE, 0);
    }
    pen.globalAlpha = 0.5;
    pen.stroke();
    pen.restore();
  }

  pen.fillStyle = colors.muted;
  pen.font = "11px system-ui, sans-serif";
  const ticks = Math.max(1, Math.floor(width / 200));
  for (let i = 0; i <= ticks; i++) {
    const time = from + length * i / ticks;
    pen.textAlign = i === 0 ? "left" : i === ticks ? "right" : "center";
    pen.fillText(length > 864e5 ? moment(time) : length > 1e4 ? clock(time) : `+${Math.round(time - from)} ms`, x(time), 2 * LANE + 14);
  }

  // The most urgent label is drawn last, so that nothing covers it.
  const marks = [];
  for (const label of LABELS.toReversed()) {
    pen.fillStyle = pen.strokeStyle = colors[label];
    for (const action of actions.filter(action => action.label === label).reverse()) {
      const height = label === "NONE" ? MARK / 3 : label === "CONFIRMED" ? MARK : MARK + 8;
      [action.saidAt, action.didAt].forEach((span, lane) => {
        const left = x((span || action.saidAt || action.didAt || [action.from])[0]), top = (lane + 0.5) * LANE - height / 2;
        const size = span ? Math.max(4, x(span[1]) - left - 1) : 8;
        if (label === "GAP") pen.clearRect(left - 1, top, size + 2, height + 1);
        if (span) pen.fillRect(left, top, size, height);
        else if (label === "GAP") pen.strokeRect(left + 0.5, top + 0.5, size, height); // what should have been there
        if (span || label === "GAP") marks.push({ action, lane, left, right: left + size });
      });
      if (action.saidAt && action.didAt && label !== "NONE") {
        pen.beginPath();
        pen.moveTo(x(action.saidAt[0]) + 1, (LANE + height) / 2);
        pen.lineTo(x(action.didAt[0]) + 1, (3 * LANE - height) / 2);
        pen.stroke();
      }
    }
  }
  const under = event => marks.findLast(mark =>
    mark.lane === Math.floor(event.offsetY / LANE) && event.offsetX >= mark.left - 3 && event.offsetX <= mark.right + 3)?.action;
  canvas.onmousemove = event => canvas.title = visible(under(event)?.summary ?? "").slice(0, 300);
  canvas.onclick = event => under(event) && onPick(under(event).key);
}
