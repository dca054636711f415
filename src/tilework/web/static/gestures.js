// Turns pointer events into hovering, tapping, dragging and zooming.

const SLOP_PIXELS = 6;
const WHEEL_STEP = 80;

/** `on.zoom` gets 1 to go in or -1 to go out, and the point that should stay in place. */
export function followGestures(canvas, on) {
  const fingers = new Map();
  let press = null;
  let wheel = 0;

  function pinch() {
    const [one, other] = fingers.values();
    const spread = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    return { spread, clientX: (one.clientX + other.clientX) / 2, clientY: (one.clientY + other.clientY) / 2 };
  }

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
    press = fingers.size > 1 ? { pinch: pinch(), moved: true } : { event };
    on.press(event);
  };
  canvas.onpointermove = (event) => {
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, event);
    if (!press) return on.hover(event);
    if (!press.pinch) {
      press.moved ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > SLOP_PIXELS;
      return press.moved && on.drag(event);
    }
    const steps = fingers.size > 1 ? Math.trunc(Math.log2(pinch().spread / press.pinch.spread) * 2) : 0;
    if (steps) on.zoom(Math.sign(steps), (press.pinch = pinch()));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (press && !press.moved && event.type === "pointerup") on.tap(event);
    fingers.delete(event.pointerId);
    if (!fingers.size) press = null;
  };
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    wheel += event.deltaY * (event.deltaMode ? 40 : 1);
    if (Math.abs(wheel) < WHEEL_STEP) return;
    on.zoom(-Math.sign(wheel), event);
    wheel = 0;
  }, { passive: false });
}
