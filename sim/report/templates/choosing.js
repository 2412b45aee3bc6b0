// Turns clicks into one of a menu's options. report/picks.py says what a path is.

function made(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const button = (text, onclick, className = "") => made("button", { onclick, className }, text);

// What may be clicked after these picks on the way to an option: nothing at its end, and null off its path.
function nextOnPath(path, picks) {
  let rest = picks;
  for (const group of path) {
    const given = rest.slice(0, group.length);
    if (!given.every((pick) => group.includes(pick))) return null;
    if (given.length < group.length) return group.filter((pick) => !given.includes(pick));
    rest = rest.slice(group.length);
  }
  return rest.length ? null : [];
}

class Chooser {
  constructor(screen, send) {
    Object.assign(this, { menu: screen.menu, elements: screen.elements, send, picks: [], turns: 0 });
    this.advised = this.menu.options.find((own) => own.action === screen.hint?.action)?.path.flat() ?? [];
  }

  nextAfter(picks) {
    return new Set(this.menu.options.flatMap((own) => nextOnPath(own.path, picks) ?? []));
  }

  get complete() {
    return this.menu.options.filter((own) => nextOnPath(own.path, this.picks)?.length === 0);
  }

  get shown() {
    return this.complete[this.turns % this.complete.length];
  }

  click(pick) {
    if (this.complete.length > 1 && this.shown.path.at(-1).includes(pick)) return this.turn();
    if (this.picks.includes(pick)) return this.go(this.picks.slice(0, this.picks.indexOf(pick)));
    // A click that does not follow from the last one replaces it.
    const picks = [...this.picks];
    while (picks.length && !this.nextAfter(picks).has(pick)) picks.pop();
    this.picks = [...picks, pick];
    const [only, other] = this.complete;
    if (only && !other && only.preview === null && !this.nextAfter(this.picks).size) this.send(only.action);
    else this.go(this.picks);
  }

  go(picks, action) {
    this.picks = picks;
    this.turns = Math.max(this.complete.findIndex((own) => own.action === action), 0);
    this.draw();
  }

  propose(action) {
    this.go(this.menu.options.find((own) => own.action === action).path.flat(), action);
  }

  turn() {
    this.turns += 1;
    this.draw();
    if (usesKeys) part("turn")?.focus();
  }

  draw() {
    const legal = this.nextAfter(this.picks);
    const earlier = this.picks.flatMap((_, count) => [...this.nextAfter(this.picks.slice(0, count))]);
    const open = new Set([...legal, ...earlier]);
    const [buttons, listed] = [[], []];
    this.menu.picks.forEach(({ name, icon }, pick) => {
      const nodes = [...part("picture").querySelectorAll(`[data-pick="${pick}"]`)];
      if (open.has(pick) && (!nodes.length || icon !== null)) {
        buttons.push(made("button", { title: name }, icon === null ? name : built(this.elements, icon)));
        nodes.push(buttons.at(-1));
      } else if (legal.has(pick)) {
        listed.push(button(name, () => this.click(pick)));
      }
      for (const node of nodes) this.mark(node, pick, name, open.has(pick), legal.has(pick));
    });
    part("question").replaceChildren(this.menu.question, " ", made("span", {}, this.advice(listed.length > 0)));
    part("at_hand").replaceChildren(...(this.menu.at_hand === null ? [] : [built(this.elements, this.menu.at_hand)]));
    part("buttons").replaceChildren(...buttons, ...this.controls());
    part("list").replaceChildren(...listed);
    part("listed").hidden = !listed.length || !part("picture").querySelector(".pick.legal");
    fitPictures(part("buttons"));
    this.preview();
    bringIntoReach();
  }

  mark(node, pick, name, isOpen, isLegal) {
    const isPicked = this.picks.includes(pick);
    const classes = { open: isOpen, legal: isLegal, picked: isPicked, advised: isLegal && this.advised[this.picks.length] === pick };
    for (const [own, isOn] of Object.entries(classes)) node.classList.toggle(own, isOn);
    const attributes = { role: "button", "aria-label": name, "aria-pressed": isPicked, tabindex: isLegal || node.tagName === "BUTTON" ? 0 : -1 };
    for (const [own, value] of Object.entries(attributes)) isOpen ? node.setAttribute(own, value) : node.removeAttribute(own);
    node.onclick = isOpen ? () => this.click(pick) : null;
  }

  advice(isMarked) {
    if (this.shown) return `– ${this.shown.words}`;
    const lengths = new Set(this.menu.options.filter((own) => nextOnPath(own.path, this.picks)).map((own) => own.path.flat().length));
    const [length] = lengths;
    const count = lengths.size === 1 && length > 1 ? ` (${this.picks.length + 1} of ${length})` : "";
    return isMarked ? `– click what is marked${count}` : "";
  }

  controls() {
    const [count, controls] = [this.complete.length, []];
    if (count > 1) {
      const text = `${this.shown.preview === null ? "Another" : "Turn"} (${(this.turns % count) + 1} of ${count})`;
      controls.push(made("button", { id: "turn", onclick: () => this.turn() }, text));
    }
    if (count) controls.push(made("button", { id: "confirm", className: "main", onclick: () => this.send(this.shown.action) }, "Confirm"));
    if (this.picks.length) controls.push(made("button", { title: "Cancel", ariaLabel: "Cancel", onclick: () => this.go([]) }, "✕"));
    return controls;
  }

  preview() {
    part("picture").querySelector(".preview")?.remove();
    const anchor = part("picture").querySelector(`.pick[data-pick="${this.picks.at(-1)}"]`);
    if (!anchor || (this.shown?.preview ?? null) === null) return;
    const shapes = built(this.elements, this.shown.preview, anchor.namespaceURI);
    if (shapes.matches(".moved")) shapes.setAttribute("transform", `translate(${anchor.dataset.centre})`);
    anchor.parentNode.append(shapes);
  }
}

const TYPED_IN = "input:not([type=checkbox]), select";
let usesKeys = false;

// Moves the focus to the next thing to do, or scrolls to it if none is in sight.
function bringIntoReach() {
  document.documentElement.style.setProperty("--bar", `${part("bar").offsetHeight}px`);
  const marked = [...part("picture").querySelectorAll(".legal")];
  const isInSight = (node) => {
    const box = node.getBoundingClientRect();
    return box.top >= 0 && box.bottom <= part("bar").getBoundingClientRect().top;
  };
  if (document.activeElement.matches(TYPED_IN)) return;
  const preview = [...part("picture").querySelectorAll(".preview")];
  const wanted = preview.length || part("buttons").querySelector(".legal .icon") ? preview : marked;
  if (!wanted.every(isInSight)) wanted[0].closest("svg, .zone").scrollIntoView({ block: "nearest" });
  if (usesKeys) (part("confirm") ?? marked[0] ?? part("buttons").querySelector(".legal, .main"))?.focus();
}

// Goes to the nearest marked thing in the arrow's direction.
function moveFocus([right, down]) {
  const centre = (node) => {
    const box = node.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const reachable = [...document.querySelectorAll("#picture .legal, #buttons button")];
  if (!reachable.includes(document.activeElement)) return reachable[0]?.focus();
  const [x, y] = centre(document.activeElement);
  const costs = reachable.map(centre).map(([farX, farY]) => {
    const [along, across] = [(farX - x) * right + (farY - y) * down, (farX - x) * down + (farY - y) * right];
    return along > 2 ? along + 2.5 * Math.abs(across) : Infinity;
  });
  if (Math.min(...costs) < Infinity) reachable[costs.indexOf(Math.min(...costs))].focus();
}
