// The lists beside the scene. Text only ever goes in as text.

/** Long lists grow by this many rows at a time. */
const ROWS_AT_ONCE = 200;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} content
 */
function make(tag, className, ...content) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...content);
  return element;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {(Node | string)[]} content
 */
function button(className, onClick, ...content) {
  const element = make("button", className, ...content);
  element.addEventListener("click", onClick);
  return element;
}

/** @param {Vector} colour */
function swatch(colour) {
  const element = make("i", "");
  element.style.background = `rgb(${colour.join()})`;
  return element;
}

/**
 * Marks one row of a section as the chosen one.
 * @param {HTMLElement} section
 * @param {Element | null} row
 */
function press(section, row) {
  section.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
  row?.setAttribute("aria-pressed", "true");
}

/**
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} rowOf
 */
function appendRows(parent, items, rowOf) {
  const rest = items.slice(ROWS_AT_ONCE);
  parent.append(...items.slice(0, ROWS_AT_ONCE).map(rowOf));
  if (!rest.length) return;
  const showMore = () => {
    more.remove();
    appendRows(parent, rest, rowOf);
  };
  const more = button("row weak", showMore, `Show more (${rest.length} left)`);
  parent.append(more);
}

/** @param {string} id */
function openTab(id) {
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== id;
  press(byId("tabs"), byId("tabs").querySelector(`[name="${id}"]`));
}

/** Gives each section that has something in it a tab, and opens the first. */
function showTabs() {
  const sections = [...document.querySelectorAll("section")].filter((section) => section.childElementCount);
  for (const section of sections) {
    byId("tabs").append(Object.assign(button("", () => openTab(section.id), section.dataset.title ?? ""), { name: section.id }));
  }
  openTab(sections[0].id);
}

/**
 * @param {Scene} scene
 * @param {(node: number) => void} select
 * @returns {(node: number) => void} Opens the tree down to a node, and marks its row.
 */
function showTree(scene, select) {
  /** @type {number[][]} The children of each node, after those of none. */
  const children = [[], ...scene.nodes.map(() => [])];
  scene.nodes.forEach((node, index) => node.box && children[node.parent + 1].push(index));
  /** @type {Map<number, {row: HTMLElement, open: () => void}>} */
  const shown = new Map();
  /** @type {(node: number) => HTMLElement} */
  const branch = (node) => {
    const [own, list] = [children[node + 1], make("div", "children")];
    const setOpen = (/** @type {boolean} */ isOpen) => {
      if (isOpen && !list.childElementCount) appendRows(list, own, branch);
      list.hidden = !isOpen;
      arrow.textContent = own.length ? (isOpen ? "▾" : "▸") : "";
    };
    const arrow = button("arrow", () => setOpen(Boolean(list.hidden)));
    const row = button("row", () => select(node), make("span", "", scene.nodes[node].name));
    shown.set(node, { row, open: () => setOpen(true) });
    setOpen(children[scene.nodes[node].parent + 1].length === 1);
    return make("div", "", make("div", "branch", arrow, row), list);
  };
  appendRows(byId("objects"), children[0], branch);
  return (node) => {
    const above = [];
    for (let parent = scene.nodes[node]?.parent ?? -1; parent >= 0; parent = scene.nodes[parent].parent) above.unshift(parent);
    for (const parent of above) shown.get(parent)?.open();
    press(byId("objects"), shown.get(node)?.row ?? null);
    shown.get(node)?.row.scrollIntoView({ block: "nearest" });
  };
}

/**
 * @param {Scene} scene
 * @param {number} index A node, or -1.
 * @param {Record<string, () => void>} actions By their labels.
 */
function showProperties(scene, index, actions) {
  const [section, node] = [byId("properties"), scene.nodes[index]];
  if (!node?.box) return section.replaceChildren(make("p", "weak", "Click an object. Drag to orbit, and scroll or pinch to zoom."));
  const buttons = Object.entries(actions).map(([label, action]) => button("", action, label));
  section.replaceChildren(make("h2", "", node.name), make("div", "actions", ...buttons));
  let table = section.appendChild(make("table", ""));
  /** @type {(name: string, value: string) => void} */
  const addRow = (name, value) => table.append(make("tr", "", make("th", "", name), make("td", "", value)));
  const sides = plus(node.box[1], node.box[0], -1).map((side) => Number((side * (scene.metresPerUnit ?? 1)).toPrecision(4)));
  addRow("Box along X, Y and Z", sides.join(" × ") + (scene.metresPerUnit ? " m" : ""));
  let openSet = "";
  for (let first = 0; first < node.properties.length; first += 3) {
    const [set, name, value] = node.properties.slice(first, first + 3).map((number) => scene.texts[number]);
    if (set !== openSet) {
      table = make("table", "");
      section.append(make("h2", "", set), table);
      openSet = set;
    }
    addRow(name, value);
  }
}

/**
 * @param {Scene} scene
 * @param {(finding: Finding) => void} visit
 */
function showFindings(scene, visit) {
  const [section, details] = [byId("findings"), make("div", "details")];
  /** @type {(finding: Finding) => HTMLElement} */
  const rowOf = (finding) => {
    const choose = () => {
      details.replaceChildren(...detailsOf(scene, finding));
      details.hidden = !details.childElementCount;
      row.after(details);
      press(section, row);
      visit(finding);
    };
    const status = [finding.status, finding.age].filter((word) => word && word.toLowerCase() !== finding.status.toLowerCase());
    const words = [make("span", "", finding.title), make("span", "weak", [finding.status, ...status].join(", "))];
    const row = button("row", choose, ...(finding.colour ? [swatch(finding.colour)] : []), ...words);
    return row;
  };
  for (const list of scene.lists) {
    section.append(make("h2", "", list.name), make("p", "weak", list.summary));
    appendRows(section.appendChild(make("div", "")), list.findings, rowOf);
    byId("legend").append(...list.legend.map(([label, colour]) => make("div", "", swatch(colour), label)));
  }
}

/**
 * @param {Scene} scene
 * @param {Finding} finding
 */
function detailsOf(scene, finding) {
  /** @type {HTMLElement[]} */
  const parts = [make("p", "", finding.description), make("p", "weak", finding.ids.join(", "))];
  for (const [author, date, text] of finding.comments) parts.push(make("p", "weak", `${author} ${date.slice(0, 10)}`), make("p", "", text));
  const written = parts.filter((part) => part.textContent);
  if (!finding.picture) return written;
  const source = URL.createObjectURL(new Blob([scene.bytes(finding.picture)]));
  return [...written, Object.assign(make("img", ""), { src: source, alt: "A picture of the finding" })];
}
