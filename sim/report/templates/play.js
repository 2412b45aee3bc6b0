// Follows the table, and shows one seat's screen at a time. web/pages.py says what is sent.
const base = location.pathname.replace(/\/$/, "");
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
const OFFLINE = "The table does not answer. Nothing is lost: this page goes on when it is back.";

let table = null;
// The seat whose screen is shown. People who share a device see none while they pass it on.
let seat = null;
let chooser = null;
let polling = new AbortController();
// For each seat, its game and how many of its moments have been shown.
const seen = {};
// No rival's move is shown before this time, and the page then waited so long.
let nextMoveAt = 0;
let watched = { turn: "", seconds: 0 };
let answeredTurn = "";
let isLookingBack = false;

function notice(text) {
  Object.assign(part("notice"), { textContent: text, hidden: !text });
}

async function fetched(path, options) {
  const response = await fetch(`${base}/${path}`, options);
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { isRefusal: true });
  return answer;
}

async function command(body) {
  notice("");
  nextMoveAt = 0;
  isLookingBack = false;
  try {
    await fetched("command", { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  } catch (error) {
    notice(error.isRefusal ? error.message : OFFLINE);
    answeredTurn = "";
    drawScreen();
  }
}

function choose(action) {
  const { turn } = table.screen;
  answeredTurn = turn;
  command({ do: "choose", seat, turn, action, watched: watched.turn === turn ? watched.seconds : 0 });
  say("…");
}

const help = (what) => command({ do: what, seat, turn: table.screen.turn });

function showSeat(wanted) {
  seat = wanted;
  polling.abort();
  table = { ...table, screen: undefined, version: "" };
  drawScreen();
}

// Puts a line and some buttons in place of the choosing.
function say(text, ...buttons) {
  chooser = null;
  part("question").textContent = text;
  part("buttons").replaceChildren(...buttons);
  for (const id of ["at_hand", "list"]) part(id).replaceChildren();
  part("listed").hidden = part("hint").hidden = true;
  for (const node of part("picture").querySelectorAll(".open")) {
    node.classList.remove("open", "legal", "advised");
    node.onclick = null;
  }
  if (usesKeys) buttons[0]?.focus();
}

function drawNews(lines, className = "") {
  part("news").replaceChildren(...lines.filter(Boolean).map((line) => made("div", {}, line)));
  part("news").className = className;
  part("news").scrollTop = className ? 0 : part("news").scrollHeight;
}

function drawStory(lines) {
  const items = lines.map((line, number) => made("li", { hidden: !line }, button(line, () => lookBack(number))));
  part("story").replaceChildren(...items);
  part("story").scrollTop = part("story").scrollHeight;
}

function drawPosition(elements, picture, text) {
  drawTable(part("picture"), elements, picture);
  if (text !== undefined) part("position").textContent = text;
  if (text && !picture.length) part("in_words").open = true;
  sortHands();
}

// In some games the order of a hand matters, so it is sorted only on request.
function sortHands() {
  const order = table?.screen?.card_order ?? [];
  for (const hand of part("picture").querySelectorAll(".at-hand .hand:has(.card:nth-child(5)):not(:has(.back))")) {
    const box = made("input", { type: "checkbox", checked: localStorage.sorts === "true" });
    const sort = () => {
      for (const card of hand.querySelectorAll(".card")) card.style.order = box.checked ? order.indexOf(card.querySelector("b").firstChild.data) : "";
    };
    box.onchange = () => {
      localStorage.sorts = box.checked;
      sort();
    };
    hand.firstChild.append(made("label", {}, box, " sorted"));
    sort();
  }
}

const nameOf = (own) => `seat ${own + 1}` + (table.seats[own].name ? ` (${table.seats[own].name})` : "");

function drawHeader() {
  document.title = part("title").textContent = table.title;
  const names = table.seats.map(({ label, name, colour }, own) => {
    const node = made("span", {}, `Seat ${own + 1}: ${own === seat ? (name ? `${name} (you)` : "you") : name || label}`);
    node.style.setProperty("--seat", colour);
    return node;
  });
  part("roster").replaceChildren(...names);
  const isNew = table.mistake && part("mistake").textContent !== table.mistake;
  Object.assign(part("mistake"), { textContent: table.mistake, hidden: !table.mistake });
  if (isNew) part("mistake").scrollIntoView({ block: "nearest" });
  part("naming").hidden = seat === null;
  if (seat !== null && document.activeElement !== part("name")) part("name").value = table.seats[seat]?.name ?? "";
  drawSeating(table, command);
}

function drawTools() {
  const { screen } = table;
  const tool = (text, isReady, onclick) => made("button", { id: `${text.toLowerCase()}_button`, disabled: !isReady || !!table.doing, onclick }, text);
  const tools = screen && table.is_alone ? [tool("Undo", screen.has_chosen, () => help("undo")), tool("Hint", screen.menu && !screen.hint, () => help("hint"))] : [];
  if (table.mistake && (table.host || table.is_alone)) tools.push(button("Start again", () => command({ do: "start", game: table.game, same_deal: true })));
  part("tools").replaceChildren(...tools);
}

function drawHint({ hint, menu }) {
  part("hint").hidden = !hint;
  if (!hint) return;
  const row = (tag, ...cells) => made("tr", {}, ...cells.map((cell) => made(tag, {}, cell)));
  const rows = hint.ratings.map(([action, rating]) => {
    const { words } = menu.options.find((own) => own.action === action);
    return row("td", button(words, () => chooser.propose(action)), rating);
  });
  const ratings = made("table", {}, row("th", "option", hint.heading), ...rows);
  part("hint").replaceChildren(made("p", {}, made("strong", {}, hint.advice)), ratings, made("p", { className: "quiet" }, hint.method));
}

function drawCover() {
  drawPosition([], [], "");
  drawNews([]);
  drawStory([]);
  const show = (own) => button(`I am ${nameOf(own)}`, () => showSeat(own), own === table.next ? "main" : "");
  if (seat !== null) say("…");
  else if (table.next !== null) say(`Pass the screen to ${nameOf(table.next)}.`, show(table.next));
  else if (table.mine.length) say("Who is looking?", ...table.mine.map(show));
  else say(table.host ? "Each person’s seat has been opened at its own link. To play one here, click “Play it on this screen”." : "An agent has this seat now, or the game has fewer seats.");
  if (table.host && !table.mine.length) part("set_up").open = true;
}

function drawScreen() {
  const { screen } = table;
  drawHeader();
  drawTools();
  if (!screen) return drawCover();
  if (isLookingBack) return;
  const picks = chooser?.forTurn === screen.turn ? chooser.picks : [];
  drawPosition(screen.elements, screen.picture, screen.position);
  drawStory(screen.story);
  drawNews([...screen.story.slice(screen.news_from), screen.so_far]);
  const isShared = table.mine.length > 1 && table.has_secrets;
  const handOver = (text) => button(text, () => showSeat(null), "main");
  if (table.doing) {
    say(table.doing);
  } else if (screen.outcome) {
    const where = table.host && table.stored_as !== null ? ` Stored as game ${table.stored_as} in ${table.host.folder}.` : "";
    const again = button("Play again", () => command({ do: "start", game: table.game }), "main");
    say(screen.outcome + where, ...(table.stored_as === null ? [] : [again]));
  } else if (screen.menu && screen.turn !== answeredTurn) {
    chooser = Object.assign(new Chooser(screen, choose), { forTurn: screen.turn });
    drawHint(screen);
    chooser.go(picks);
  } else if (isShared && table.next !== null && table.next !== seat) {
    say(`It is the turn of ${nameOf(table.next)}.`, handOver("Hide my cards"));
  } else {
    const isKnown = screen.turn_of !== null && screen.turn_of !== seat;
    const sealed = screen.sealed && `You chose ${screen.sealed}. `;
    say(sealed + (isKnown ? `It is the turn of ${nameOf(screen.turn_of)}…` : "Waiting for the others…"));
  }
}

async function lookBack(number) {
  const moment = await fetched(`moment?seat=${seat}&number=${number}`).catch(() => notice(OFFLINE));
  if (!moment || !table.screen) return;
  isLookingBack = true;
  drawPosition(moment.elements, moment.picture, moment.position);
  drawNews([moment.in_full], "in_full");
  [...part("story").children].forEach((item, own) => item.firstChild.toggleAttribute("aria-current", own === number));
  const step = (text, by) => made("button", { disabled: table.screen.story[number + by] === undefined, onclick: () => lookBack(number + by) }, text);
  say("Looking back", button("Back to the game", backToTheGame, "main"), step("Earlier", -1), step("Later", 1));
  if (!usesKeys) part("game").scrollIntoView({ block: "nearest" });
}

function backToTheGame() {
  isLookingBack = false;
  drawScreen();
}

async function showMoves(screen) {
  const began = performance.now();
  for (const [number, picture] of screen.fresh) {
    if (!Number(part("pace").value) || isLookingBack) break;
    await sleep(nextMoveAt - performance.now());
    if (seat !== screen.seat) return;
    drawPosition(screen.elements, picture);
    drawNews(screen.story.slice(Math.min(screen.news_from, number), number + 1));
    say("…");
    nextMoveAt = performance.now() + Number(part("pace").value);
  }
  if (watched.turn !== screen.turn) watched = { turn: screen.turn, seconds: 0 };
  if (screen.menu) watched.seconds += (performance.now() - began) / 1000;
}

async function receive(answer) {
  // Whoever has the screen when a new deal arrives need not be the one whose cards it would show.
  const isNewDeal = table && table.game !== answer.game && answer.mine.length > 1 && answer.has_secrets;
  if (table?.game !== answer.game) isLookingBack = false;
  if (answer.screen && !isNewDeal) await showMoves(answer.screen);
  if ((answer.screen?.seat ?? seat) !== seat) return;
  table = answer;
  if (answer.screen) seen[seat] = { game: answer.screen.game, since: answer.screen.story.length };
  let wanted = answer.mine.includes(seat) && !isNewDeal ? seat : null;
  if (answer.mine.length === 1 || !answer.has_secrets) wanted = answer.next ?? wanted ?? answer.mine[0] ?? null;
  if (wanted === seat) return drawScreen();
  // Where nothing is hidden, the next person has watched these moves too.
  if (!answer.has_secrets) delete seen[wanted];
  if (answer.has_secrets || !answer.screen) return showSeat(wanted);
  seat = wanted;
  table.version = "";
  say("…");
}

async function follow() {
  for (;;) {
    polling = new AbortController();
    const query = new URLSearchParams({ seat: seat ?? "", version: table?.version ?? "", ...seen[seat] });
    let answer;
    try {
      answer = await fetched(`state?${query}`, { signal: polling.signal });
    } catch (error) {
      if (error.name === "AbortError") continue;
      notice(error.isRefusal ? error.message : OFFLINE);
      if (table) table.version = answeredTurn = "";
      await sleep(error.isRefusal ? 10000 : 700);
      continue;
    }
    if (part("notice").textContent === OFFLINE) notice("");
    if (answer.version !== table?.version) await receive(answer);
  }
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
document.onpointerdown = () => (usesKeys = false);
document.onkeydown = (event) => {
  if (event.target.matches(TYPED_IN) || event.ctrlKey || event.metaKey || event.altKey) return;
  usesKeys = true;
  const { key, target } = event;
  if (key in ARROWS && chooser) moveFocus(ARROWS[key]);
  else if ((key === "Enter" || key === " ") && target.matches("[data-pick]")) target.onclick?.();
  else if (key === "Escape") isLookingBack ? backToTheGame() : chooser?.go([]);
  else if (/^[tuh]$/i.test(key)) part({ t: "turn", u: "undo_button", h: "hint_button" }[key.toLowerCase()])?.click();
  else return;
  event.preventDefault();
};
part("name").onchange = () => command({ do: "name", seat, name: part("name").value });
part("pace").value = localStorage.pace ?? part("pace").value;
part("pace").onchange = () => (localStorage.pace = part("pace").value);
follow();
