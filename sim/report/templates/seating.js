// The part of the page that only the table's own link has: who sits where, and the seats' links.
let seatingShown = "";
let chosenSeats = [];

function selection(label, names, chosen, onchange) {
  const select = made("select", { ariaLabel: label, onchange: () => onchange(select.selectedIndex) }, ...names.map((name) => new Option(name)));
  select.selectedIndex = chosen;
  return select;
}

function drawSeats({ agents, strengths }) {
  const rows = chosenSeats.map((own, seat) => {
    const strength = selection(`Strength of seat ${seat + 1}`, strengths, own.strength, (index) => (own.strength = index));
    const who = selection(`Who plays seat ${seat + 1}`, ["a person", ...agents], agents.indexOf(own.agent) + 1, (index) => {
      own.agent = agents[index - 1] ?? null;
      strength.hidden = own.agent === null;
    });
    strength.hidden = own.agent === null;
    return made("p", {}, `Seat ${seat + 1}`, who, strength);
  });
  part("seats").replaceChildren(...rows);
}

function drawSeating(table, command) {
  const { host } = table;
  part("set_up").hidden = !host;
  if (!host) return;
  const start = (same_deal) => command({ do: "start", game: table.game, seats: chosenSeats, same_deal });
  part("start").onclick = () => start(false);
  part("same_deal").onclick = () => start(true);
  // What is being chosen here must outlast the moves of the game.
  if (seatingShown === (seatingShown = JSON.stringify(host))) return;
  chosenSeats = structuredClone(host.seats);
  part("count").replaceChildren(...host.counts.map((count) => new Option(count, count, false, count === chosenSeats.length)));
  part("count").onchange = () => {
    const length = Number(part("count").value);
    chosenSeats = Array.from({ length }, (_, seat) => chosenSeats[seat] ?? { agent: host.agents[0], strength: 0 });
    drawSeats(host);
  };
  drawSeats(host);
  const links = host.links.map(({ seat, token, is_claimed }) => {
    const link = made("input", { readOnly: true, value: `${host.address}/${token}`, onfocus: () => link.select() });
    const takeBack = button("Play it on this screen", () => command({ do: "take back", seat }));
    const label = made("label", {}, `Seat ${seat + 1}’s own link${is_claimed ? " (in use)" : ""}`, link);
    return made("p", {}, label, ...(is_claimed ? [takeBack] : []));
  });
  part("links").replaceChildren(...links);
}
