// Places in one view, or in the frame, that another view fills.

const fillers = new Map();

/** `make(subject)` returns an element, or nothing. Call this as the view's module loads. */
export function fillSlot(name, make) {
  fillers.set(name, [...(fillers.get(name) ?? []), make]);
}

export function slot(name, subject) {
  return (fillers.get(name) ?? []).map((make) => make(subject)).filter(Boolean);
}
