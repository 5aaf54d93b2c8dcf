// Drawing and picking with WebGL 2.

/**
 * @typedef {object} Sight All that a picture depends on.
 * @property {Camera} camera
 * @property {Plane[]} planes
 * @property {Finding[]} ghosts The findings whose triangles are drawn over the scene.
 */

const INSTANCE_BYTES = 52;

class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   * @param {Box} bounds
   * @param {(ImageBitmap | null)[]} images
   */
  constructor(canvas, scene, bounds, images) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl) throw new Error("This browser can't show the scene, since it has no WebGL 2.");
    this.gl = gl;
    this.canvas = canvas;
    this.scene = scene;
    this.bounds = bounds;
    this.program = gl.createProgram();
    for (const [kind, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(`The shaders failed: ${gl.getProgramInfoLog(this.program)}`);
    gl.useProgram(this.program);
    /** @type {Map<string, WebGLUniformLocation | null>} */
    this.uniforms = new Map();
    this.white = this.textureOf(null);
    this.textures = images.map((image) => this.textureOf(image));
    this.states = gl.createTexture();
    this.arrays = scene.batches.map((batch) => this.upload(batch));
    this.overlay = gl.createBuffer();
    this.hasSelection = false;
    this.pickTarget = this.onePixelTarget();
  }

  /** @param {string} name */
  uniform(name) {
    if (!this.uniforms.has(name)) this.uniforms.set(name, this.gl.getUniformLocation(this.program, name));
    return this.uniforms.get(name) ?? null;
  }

  /** @param {ImageBitmap | null} image */
  textureOf(image) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    if (image) gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    else gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array([255, 255, 255, 255]));
    gl.generateMipmap(gl.TEXTURE_2D);
    return texture;
  }

  onePixelTarget() {
    const { gl } = this;
    const target = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    for (const [format, attachment] of [[gl.RGBA8, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]]) {
      const storage = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, storage);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, 1, 1);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, storage);
    }
    return target;
  }

  /** @param {Batch} batch */
  upload(batch) {
    const { gl } = this;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    /** @type {(span: Span, target?: GLenum) => void} */
    const bind = (span, target = gl.ARRAY_BUFFER) => {
      gl.bindBuffer(target, gl.createBuffer());
      gl.bufferData(target, this.scene.bytes(span), gl.STATIC_DRAW);
    };
    /** @type {[Span, number, GLenum][]} */
    const attributes = [[batch.positions, 3, gl.FLOAT], [batch.normals, 4, gl.BYTE], [batch.colours, 4, gl.UNSIGNED_BYTE], [batch.uvs, 2, gl.FLOAT]];
    attributes.forEach(([span, size, type], location) => {
      if (span[0] === span[1]) return;
      bind(span);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, type, type !== gl.FLOAT, 0, 0);
    });
    bind(batch.nodes);
    gl.enableVertexAttribArray(4);
    gl.vertexAttribIPointer(4, 1, gl.UNSIGNED_INT, 0, 0);
    bind(batch.instances);
    for (let row = 0; row < 4; row++) {
      gl.enableVertexAttribArray(5 + row);
      gl.vertexAttribPointer(5 + row, row < 3 ? 4 : 1, gl.FLOAT, false, INSTANCE_BYTES, 16 * row);
      gl.vertexAttribDivisor(5 + row, 1);
    }
    bind(batch.indices, gl.ELEMENT_ARRAY_BUFFER);
    return array;
  }

  /** @param {(node: number) => [...Vector, number]} stateOf Its colour, and its bits. */
  setStates(stateOf) {
    const { gl } = this;
    const rows = Math.ceil(this.scene.nodes.length / STATE_WIDTH);
    const texels = new Uint8Array(rows * STATE_WIDTH * 4);
    this.scene.nodes.forEach((_, node) => texels.set(stateOf(node), node * 4));
    this.hasSelection = this.scene.nodes.some((_, node) => texels[node * 4 + 3] & STATE.selected);
    gl.activeTexture(gl.TEXTURE1);
    gl.bindTexture(gl.TEXTURE_2D, this.states);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8UI, STATE_WIDTH, rows, 0, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE, texels);
    gl.uniform1i(this.uniform("states"), 1);
    gl.activeTexture(gl.TEXTURE0);
  }

  /** @param {Sight} sight */
  paint(sight) {
    const { gl, canvas } = this;
    // More than two pixels to a point only costs a phone its battery.
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(1, Math.round(side * density)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    this.begin(sight, [0.196, 0.212, 0.239, 1], 2 * density);
    this.drawBatches(PASS.solid);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    this.drawBatches(PASS.seeThrough);
    this.drawOverlay(sight.ghosts.map((finding) => finding.ghost), [0.93, 0.33, 0.33, 0.35]);
    // Many marks would hide the colours of the legend.
    if (sight.ghosts.length === 1) this.drawOverlay([sight.ghosts[0].marks], [1, 0.55, 0.12, 0.85]);
    if (!this.hasSelection) return;
    gl.depthFunc(gl.GREATER);
    this.drawBatches(PASS.covered);
    gl.depthFunc(gl.LESS);
  }

  /**
   * The node at a point of the canvas, or -1.
   * @param {Sight} sight
   * @param {number} x In CSS pixels.
   * @param {number} y
   */
  pick(sight, x, y) {
    const { gl, canvas } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.pickTarget);
    gl.viewport(-Math.floor(x), Math.floor(y) + 1 - canvas.clientHeight, canvas.clientWidth, canvas.clientHeight);
    this.begin(sight, [0, 0, 0, 0], 3);
    this.drawBatches(PASS.pick);
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return new DataView(pixel.buffer).getUint32(0, true) - 1;
  }

  /**
   * @param {Sight} sight
   * @param {Plane} background
   * @param {number} pointSize
   */
  begin({ camera, planes }, background, pointSize) {
    const { gl, canvas } = this;
    const { right, up, forward } = axesOf(camera);
    gl.disable(gl.BLEND);
    gl.enable(gl.DEPTH_TEST);
    gl.depthMask(true);
    gl.clearColor(...background);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(this.uniform("clipFromEye"), false, clipMatrix(camera, this.bounds, canvas.clientWidth / canvas.clientHeight));
    gl.uniform3fv(this.uniform("eye"), camera.eye);
    gl.uniform3fv(this.uniform("sky"), this.scene.up);
    gl.uniform3fv(this.uniform("sun"), unit(plus(plus(plus([0, 0, 0], forward, -1), up, 0.6), right, -0.5)));
    gl.uniform1f(this.uniform("pointSize"), pointSize);
    gl.uniform1i(this.uniform("planeCount"), Math.min(planes.length, 6));
    if (planes.length) gl.uniform4fv(this.uniform("planes"), planes.slice(0, 6).flat());
  }

  /** @param {{isBlended: boolean, isCutOut: boolean, isOneSided: boolean, corners: number, image: number | null}} style */
  setStyle(style) {
    const { gl } = this;
    gl.bindTexture(gl.TEXTURE_2D, style.image === null ? this.white : this.textures[style.image]);
    gl.uniform1i(this.uniform("isBlended"), Number(style.isBlended));
    gl.uniform1i(this.uniform("isCutOut"), Number(style.isCutOut));
    gl.uniform1i(this.uniform("isOneSided"), Number(style.isOneSided));
    gl.uniform1i(this.uniform("isLit"), Number(style.corners === 3));
  }

  /** @param {number} pass */
  drawBatches(pass) {
    const { gl } = this;
    /** @type {(span: Span, bytesEach: number) => number} */
    const count = ([start, end], bytesEach) => (end - start) / bytesEach;
    gl.uniform1i(this.uniform("pass"), pass);
    this.scene.batches.forEach((batch, index) => {
      const instances = count(batch.instances, INSTANCE_BYTES);
      this.setStyle(batch);
      gl.bindVertexArray(this.arrays[index]);
      if (batch.corners === 1) gl.drawArraysInstanced(gl.POINTS, 0, count(batch.nodes, 4), instances);
      else gl.drawElementsInstanced(batch.corners === 3 ? gl.TRIANGLES : gl.LINES, count(batch.indices, 4), gl.UNSIGNED_INT, 0, instances);
    });
  }

  /**
   * @param {Span[]} spans Of the corners of triangles.
   * @param {Plane} colour
   */
  drawOverlay(spans, colour) {
    const { gl } = this;
    const corners = new Uint8Array(spans.reduce((sum, [start, end]) => sum + end - start, 0));
    if (!corners.length) return;
    let filled = 0;
    for (const span of spans) {
      corners.set(this.scene.bytes(span), filled);
      filled += span[1] - span[0];
    }
    gl.uniform1i(this.uniform("pass"), PASS.overlay);
    this.setStyle({ isBlended: true, isCutOut: false, isOneSided: false, corners: 3, image: null });
    gl.bindVertexArray(null);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.overlay);
    gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STREAM_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.vertexAttrib4f(1, 0, 0, 0, 0);
    gl.vertexAttrib4f(2, ...colour);
    gl.vertexAttribI4ui(4, 0, 0, 0, 0);
    for (let row = 0; row < 3; row++) gl.vertexAttrib4f(5 + row, Number(row === 0), Number(row === 1), Number(row === 2), 0);
    gl.drawArrays(gl.TRIANGLES, 0, corners.length / 12);
  }
}
