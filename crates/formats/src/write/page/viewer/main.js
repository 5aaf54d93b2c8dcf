// What is shown and selected, and how the lists and the pointer change that.

/** @type {Vector} */
const UNCHANGED = [214, 212, 208];
/** @type {Vector[]} For the objects of a finding that has no colour of its own, such as the two of a clash. */
const PAIR = [[236, 84, 84], [96, 200, 110]];

class Viewer {
  /**
   * @param {Scene} scene
   * @param {(ImageBitmap | null)[]} images
   */
  constructor(scene, images) {
    this.scene = scene;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
    this.bounds = boxRound(scene, scene.nodes.flatMap((node, index) => (node.parent < 0 ? [index] : [])));
    this.painter = new Painter(this.canvas, scene, this.bounds, images);
    this.findings = scene.lists.flatMap((list) => list.findings);
    this.selected = -1;
    /** @type {Uint8Array} */
    this.hidden = new Uint8Array(scene.nodes.length);
    /** @type {Finding | null} */
    this.visited = null;
    this.isDue = false;
    const eye = /** @type {Vector} */ (scene.up[2] ? [0.6, -1, 0.55] : [0.6, 0.55, 1]);
    /** @type {Sight} */
    this.sight = { camera: { eye, target: [0, 0, 0], up: scene.up, degrees: 45, height: 0 }, planes: [], ghosts: [] };
    this.sectionSign = -1;

    this.reveal = showTree(scene, (node) => this.select(node));
    showFindings(scene, (finding) => this.visit(finding));
    appendRows(byId("views"), scene.views, (view) => button("row", () => this.goTo(view, null), make("span", "", view.name)));
    this.select(-1);
    showTabs();
    this.listen();
    this.showAll();
  }

  listen() {
    followPointers(this.canvas, this.scene.up, {
      move: (change) => this.setCamera(change(this.sight.camera)),
      click: (x, y) => {
        this.select(this.painter.pick(this.sight, x, y));
        if (this.selected >= 0 && byId("objects").hidden) openTab("properties");
      },
      doubleClick: () => this.selected >= 0 && this.frame([this.selected]),
    });
    byId("show-all").addEventListener("click", () => this.showAll());
    for (const id of ["section-axis", "section-place"]) byId(id).addEventListener("input", () => this.followSection());
    byId("section-flip").addEventListener("click", () => {
      this.sectionSign *= -1;
      this.followSection();
    });
    new ResizeObserver(() => this.repaint()).observe(this.canvas);
  }

  repaint() {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.painter.paint(this.sight);
    });
  }

  /** @param {Camera} camera */
  setCamera(camera) {
    this.sight.camera = camera;
    this.repaint();
  }

  /** @param {number[]} nodes */
  frame(nodes) {
    const box = nodes.length ? boxRound(this.scene, nodes) : this.bounds;
    this.setCamera(framing(this.sight.camera, box, this.canvas.clientWidth / this.canvas.clientHeight));
  }

  showAll() {
    const camera = { ...this.sight.camera, height: 0 };
    this.goTo({ name: "", camera, planes: [], isolates: false, exceptions: [] }, null);
    this.frame([]);
  }

  /**
   * @param {SavedView} view
   * @param {Finding | null} finding
   */
  goTo({ camera, planes, isolates, exceptions }, finding) {
    this.hidden = nodesWithin(this.scene, exceptions).map((isWithin) => isWithin ^ Number(isolates));
    this.visited = finding;
    /** @type {HTMLSelectElement} */ (byId("section-axis")).value = "";
    this.followSection();
    this.sight = { camera, planes, ghosts: finding ? [finding] : this.findings };
    this.restyle();
  }

  /** @param {Finding} finding */
  visit(finding) {
    this.select(-1);
    const view = finding.view ?? { name: "", camera: this.sight.camera, planes: [], isolates: false, exceptions: [] };
    // Views are made for a picture that is a third wider than it is high.
    const narrowing = Math.max(1, ((4 / 3) * this.canvas.clientHeight) / this.canvas.clientWidth);
    this.goTo(finding.hasOwnView ? view : { ...view, camera: zoomed(view.camera, narrowing) }, finding);
    if (!finding.view) this.frame(finding.nodes);
    // The rest of the scan would cover an object that is off.
    const isDeviation = this.scene.lists.some((list) => list.name === "Deviations" && list.findings.includes(finding));
    if (isDeviation && finding.nodes.length) this.sight.planes = planesRound(boxRound(this.scene, finding.nodes));
  }

  /** @param {number} node Or -1. */
  select(node) {
    this.selected = node;
    /** @type {(isHidden: (isWithin: number, was: number) => number) => void} */
    const hide = (isHidden) => {
      this.hidden = nodesWithin(this.scene, [node]).map((isWithin, other) => isHidden(isWithin, this.hidden[other]));
      this.restyle();
    };
    showProperties(this.scene, node, {
      "Zoom to": () => this.frame([node]),
      Isolate: () => hide((isWithin) => 1 - isWithin),
      Hide: () => hide((isWithin, was) => isWithin | was),
    });
    this.reveal(node);
    this.restyle();
  }

  followSection() {
    const axis = ["X", "Y", "Z"].indexOf(/** @type {HTMLSelectElement} */ (byId("section-axis")).value);
    const slider = /** @type {HTMLInputElement} */ (byId("section-place"));
    slider.hidden = byId("section-flip").hidden = axis < 0;
    const [low, high] = this.bounds.map((corner) => corner[axis]);
    const normal = eachAxis((other) => (other === axis ? this.sectionSign : 0));
    this.sight.planes = axis < 0 ? [] : [[...normal, -this.sectionSign * (low + (high - low) * slider.valueAsNumber)]];
    this.repaint();
  }

  restyle() {
    const { scene, visited } = this;
    /** @type {Map<number, Vector>} */
    const colours = new Map();
    for (const { nodes, colour } of this.findings) nodes.forEach((node) => colour && colours.set(node, colour));
    // An object's own colour would be taken for one of the legend.
    const hasLegend = scene.lists.some((list) => list.name === "Changes" || list.name === "Deviations");
    const fades = visited !== null && !visited.hasOwnView;
    if (fades) visited.nodes.forEach((node, index) => colours.set(node, visited.colour ?? PAIR[index % 2]));
    const subjects = nodesWithin(scene, visited?.nodes ?? []);
    const selected = nodesWithin(scene, this.selected >= 0 ? [this.selected] : visited?.hasOwnView ? visited.nodes : []);
    const clouds = new Set(scene.batches.filter((batch) => batch.corners === 1).flatMap((batch) => nodesOfCloud(scene, batch)));
    this.painter.setStates((node) => {
      const colour = colours.get(node) ?? (hasLegend && !clouds.has(node) ? UNCHANGED : null);
      const bits = [
        this.hidden[node] ? 0 : STATE.shown,
        selected[node] ? STATE.selected : 0,
        colour ? STATE.coloured : 0,
        fades && !subjects[node] && !clouds.has(node) ? STATE.faded : 0,
      ];
      return [...(colour ?? UNCHANGED), bits.reduce((all, bit) => all | bit)];
    });
    this.repaint();
  }
}

/**
 * The sides of a box, with a margin.
 * @param {Box} box
 * @returns {Plane[]}
 */
function planesRound([low, high]) {
  const margin = distance(low, high) * 0.03;
  /** @type {(axis: number, sign: number, place: number) => Plane} */
  const side = (axis, sign, place) => [...eachAxis((other) => (other === axis ? sign : 0)), margin - sign * place];
  return [0, 1, 2].flatMap((axis) => [side(axis, 1, low[axis]), side(axis, -1, high[axis])]);
}

/**
 * The nodes of a batch of points, by a sample.
 * @param {Scene} scene
 * @param {Batch} batch
 */
function nodesOfCloud(scene, batch) {
  const bytes = scene.bytes(batch.nodes);
  const nodes = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  return Array.from({ length: Math.ceil(nodes.length / 500) }, (_, index) => nodes[index * 500]);
}

/** Resolves once the scene can be clicked. */
const viewer = (async () => {
  try {
    const scene = await unpackScene(byId("scene").textContent ?? "");
    document.title = byId("title").textContent = scene.title;
    const decode = (/** @type {Span} */ span) => createImageBitmap(new Blob([scene.bytes(span)]), { premultiplyAlpha: "none" }).catch(() => null);
    const ready = new Viewer(scene, await Promise.all(scene.images.map(decode)));
    byId("message").hidden = true;
    return ready;
  } catch (error) {
    byId("message").textContent = error instanceof Error ? error.message : String(error);
    return null;
  }
})();
