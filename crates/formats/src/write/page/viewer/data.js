// What the page holds, and unpacking it.

/** @typedef {[number, number, number]} Vector */
/** @typedef {[Vector, Vector]} Box The lowest and the highest corner. */
/** @typedef {[number, number, number, number]} Plane What has a positive value for it stays in view. */
/** @typedef {[number, number]} Span Where an array's bytes start and end. */

/**
 * @typedef {object} Camera
 * @property {Vector} eye
 * @property {Vector} target
 * @property {Vector} up
 * @property {number} degrees The vertical field of view.
 * @property {number} height Of an orthographic view, and 0 for one in perspective.
 */

/**
 * @typedef {object} SceneNode
 * @property {string} name
 * @property {number} parent An earlier node, or -1.
 * @property {number[]} properties For each, the numbers of the texts of its set, its name and its value.
 * @property {Box} [box] A node that holds no object has none.
 */

/**
 * @typedef {object} Batch
 * @property {1 | 2 | 3} corners Of each primitive.
 * @property {number | null} image
 * @property {boolean} isBlended
 * @property {boolean} isCutOut
 * @property {boolean} isOneSided
 * @property {Span} positions
 * @property {Span} normals
 * @property {Span} colours
 * @property {Span} uvs
 * @property {Span} nodes
 * @property {Span} indices
 * @property {Span} instances For each, three rows of a matrix and a node.
 */

/**
 * @typedef {object} SavedView
 * @property {string} name
 * @property {Camera} camera
 * @property {Plane[]} planes
 * @property {boolean} isolates Whether the exceptions are all that shows, and not all that is hidden.
 * @property {number[]} exceptions
 */

/**
 * @typedef {object} Finding
 * @property {string} title
 * @property {string} description
 * @property {string} status
 * @property {string | null} age
 * @property {string[]} ids
 * @property {[string, string, string][]} comments The author, the date and the text of each.
 * @property {Vector | null} colour
 * @property {number[]} nodes
 * @property {SavedView | null} view
 * @property {boolean} hasOwnView Whether someone chose the view, so that nothing need be made see-through.
 * @property {Span | null} picture
 * @property {Span} ghost The corners of triangles that only the other version has.
 * @property {Span} marks The corners of triangles that only this version has.
 */

/**
 * @typedef {object} FindingList
 * @property {string} name
 * @property {string} summary
 * @property {[string, Vector][]} legend
 * @property {Finding[]} findings
 */

/**
 * @typedef {object} Scene
 * @property {string} title
 * @property {Vector} up
 * @property {Vector} origin The point of the world from which all others are measured.
 * @property {number | null} metresPerUnit
 * @property {SceneNode[]} nodes
 * @property {string[]} texts
 * @property {Batch[]} batches
 * @property {Span[]} images
 * @property {SavedView[]} views
 * @property {FindingList[]} lists
 * @property {(span: Span) => Uint8Array<ArrayBuffer>} bytes
 */

/**
 * @param {string} base64
 * @returns {Promise<Scene>}
 */
async function unpackScene(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const block = await new Response(stream).arrayBuffer();
  const length = new DataView(block).getUint32(0, true);
  const scene = /** @type {Scene} */ (JSON.parse(new TextDecoder().decode(new Uint8Array(block, 4, length))));
  scene.bytes = ([start, end]) => new Uint8Array(block, 4 + length + start, end - start);
  return scene;
}

/**
 * For each node, whether it is one of `tops` or within one.
 * @param {Scene} scene
 * @param {number[]} tops
 */
function nodesWithin(scene, tops) {
  const within = new Uint8Array(scene.nodes.length);
  for (const top of tops) within[top] = 1;
  scene.nodes.forEach((node, index) => {
    if (within[node.parent]) within[index] = 1;
  });
  return within;
}

/**
 * @param {Scene} scene
 * @param {number[]} nodes
 * @returns {Box}
 */
function boxRound(scene, nodes) {
  /** @type {Box} */
  let all = [[Infinity, Infinity, Infinity], [-Infinity, -Infinity, -Infinity]];
  for (const { box } of nodes.map((node) => scene.nodes[node])) {
    if (box) all = [eachAxis((axis) => Math.min(all[0][axis], box[0][axis])), eachAxis((axis) => Math.max(all[1][axis], box[1][axis]))];
  }
  return all;
}
