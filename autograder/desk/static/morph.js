// Makes the page like a newer one, and leaves alone what has not changed: the focus, what is typed.
const THE_READERS = ["open", "tabindex"];

const same = (one, other) => one.nodeName === other.nodeName && one.id === other.id;

export function morph(shown, wanted) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (THE_READERS.includes(name) || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const spare = [...shown.childNodes];
  const pairs = [...wanted.childNodes].map((child) => {
    // White space is not worth keeping, and pairing it would shift the elements around it.
    const rank = child.nodeName === "#text" && !child.data.trim() ? -1 : spare.findIndex((one) => same(one, child));
    return [rank < 0 ? null : spare.splice(rank, 1)[0], child];
  });
  spare.forEach((gone) => gone.remove());
  let next = shown.firstChild;
  for (const [kept, child] of pairs) {
    if (kept) morph(kept, child);
    if (kept && kept === next) next = next.nextSibling;
    else shown.insertBefore(kept ?? child, next);
  }
}
