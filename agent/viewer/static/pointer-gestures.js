/** In CSS pixels. A pointer that moves further while pressed is dragging. */
const MAX_CLICK_DISTANCE = 5;

/**
 * Recognizes mouse, wheel and touch gestures, and reports them in the canvas's device pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {object} handlers
 * @param {(pixel: number[]) => void} handlers.click
 * @param {(pixel: number[] | null) => void} handlers.hover
 * @param {(pixelOffset: number[]) => void} handlers.drag
 * @param {(factor: number, pixel: number[]) => void} handlers.zoom
 */
export function addGestureListeners(canvas, handlers) {
  /** @type {Map<number, number[]>} By pointer id. */
  const pressedPixels = new Map();
  let dragDistance = 0;
  /** @param {MouseEvent} event */
  const getEventPixel = (event) => [
    event.offsetX * devicePixelRatio,
    event.offsetY * devicePixelRatio,
  ];
  /** @type {(from: number[], to: number[]) => number} */
  const getDistance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    dragDistance = pressedPixels.size ? Infinity : 0;
    pressedPixels.set(event.pointerId, getEventPixel(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressedPixels.get(event.pointerId), getEventPixel(event)];
    handlers.hover(to);
    if (!from) return;
    pressedPixels.set(event.pointerId, to);
    dragDistance += getDistance(from, to) / devicePixelRatio;
    const pinchAnchor = [...pressedPixels.values()].find((pixel) => pixel !== to);
    if (pinchAnchor)
      handlers.zoom(
        getDistance(pinchAnchor, to) / Math.max(getDistance(pinchAnchor, from), 1),
        pinchAnchor,
      );
    else if (dragDistance > MAX_CLICK_DISTANCE) handlers.drag([to[0] - from[0], to[1] - from[1]]);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressedPixels.delete(event.pointerId) && dragDistance <= MAX_CLICK_DISTANCE)
      handlers.click(getEventPixel(event));
  });
  canvas.addEventListener("pointercancel", (event) => pressedPixels.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => handlers.hover(null));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    handlers.zoom(Math.exp(-event.deltaY / 400), getEventPixel(event));
  });
}
