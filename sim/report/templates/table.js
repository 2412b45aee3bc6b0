const part = (id) => document.getElementById(id);

// Builds one of the elements that report/elements.py has packed.
function built(elements, child, namespace = "http://www.w3.org/1999/xhtml") {
  if (typeof child === "string") return child;
  const [tag, attributes, children] = elements[child];
  const node = document.createElementNS(tag === "svg" ? "http://www.w3.org/2000/svg" : namespace, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.map((own) => built(elements, own, node.namespaceURI)));
  return node;
}

function drawTable(parent, elements, numbers) {
  parent.replaceChildren(...numbers.map((number) => built(elements, number)));
  fitPictures(parent);
}

// A game's own picture may use any unit, so it is measured.
function fitPictures(parent) {
  for (const picture of parent.querySelectorAll("svg.own")) {
    const box = picture.getBBox();
    const edge = 0.02 * Math.max(box.width, box.height);
    picture.setAttribute("viewBox", [box.x - edge, box.y - edge, box.width + 2 * edge, box.height + 2 * edge].join(" "));
  }
}
