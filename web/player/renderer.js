// Draws a stage's meshes and the ground in WebGL 2. A lost context takes a new Renderer.
import { groundShaders, modelShaders } from 'player/shaders.js';
import { TEXTURE_WIDTH } from 'player/stage.js';

/** @typedef {import('player/stage.js').Stage} Stage */
/** @typedef {import('player/camera.js').Camera} Camera */
/** @typedef {{ level: number, cell: number }} Ground The grid's height and spacing, in the world. */

const [MASK, BLEND] = [1, 2];

export class Renderer {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Stage} stage
   * @param {string} shader The text of sinew.glsl.
   * @param {(ImageBitmap | null)[]} images
   */
  constructor(gl, stage, shader, images) {
    this.gl = gl;
    this.stage = stage;
    this.model = this.link(modelShaders(shader));
    this.ground = this.link(groundShaders);
    this.square = gl.createVertexArray();
    gl.bindVertexArray(this.square);
    this.attribute(0, 2, Float32Array.of(-1, -1, 1, -1, -1, 1, 1, 1));
    this.poses = this.texture(stage.texels());
    this.images = images.map((image) => image && this.imageTexture(image));

    /** @type {Map<string, ReturnType<Renderer['upload']>>} */
    const uploaded = new Map();
    this.parts = Array.from({ length: stage.tables.drawCount }, (_, index) => {
      const { mesh, primitive } = stage.draw(index);
      const part = uploaded.get(`${mesh} ${primitive}`) ?? this.upload(index);
      uploaded.set(`${mesh} ${primitive}`, part);
      return part;
    });
  }

  /** @param {{ vertex: string, fragment: string }} sources */
  link({ vertex, fragment }) {
    const { gl } = this;
    const program = /** @type {WebGLProgram} */ (gl.createProgram());
    for (const [type, source] of new Map([[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`This browser's WebGL 2 refuses the shader: ${gl.getProgramInfoLog(program)}`);
    }
    /** @type {Map<string, WebGLUniformLocation | null>} */
    const locations = new Map();
    const uniform = (/** @type {string} */ name) => {
      if (!locations.has(name)) locations.set(name, gl.getUniformLocation(program, name));
      return locations.get(name) ?? null;
    };
    return { program, uniform };
  }

  /**
   * @param {number} location
   * @param {number} width
   * @param {Float32Array} values
   */
  attribute(location, width, values) {
    const { gl } = this;
    if (!values.length) return;
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, width, gl.FLOAT, false, 0, 0);
  }

  /** @param {Float32Array} texels */
  texture(texels) {
    const { gl } = this;
    const rows = texels.length / (4 * TEXTURE_WIDTH);
    if (rows > (gl.getParameter(gl.MAX_TEXTURE_SIZE) ?? rows)) {
      throw new Error("The model is too large for this browser's WebGL 2.");
    }
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, TEXTURE_WIDTH, rows, 0, gl.RGBA, gl.FLOAT, texels);
    return texture;
  }

  /** @param {ImageBitmap} image */
  imageTexture(image) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    return texture;
  }

  /** @param {number} draw */
  upload(draw) {
    const { gl } = this;
    const { topology, positions, normals, colors, texcoords, indices, texels } = this.stage.geometry(draw);
    const vertices = gl.createVertexArray();
    gl.bindVertexArray(vertices);
    this.attribute(0, 3, positions);
    this.attribute(1, 3, normals);
    this.attribute(2, 4, colors);
    this.attribute(3, 2, texcoords);
    if (indices) {
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    }
    // In the order of sinew_topology.
    const surfaces = [gl.TRIANGLES, gl.TRIANGLE_STRIP, gl.TRIANGLE_FAN];
    return {
      vertices,
      texture: this.texture(texels),
      mode: [...surfaces, gl.LINES, gl.LINE_STRIP, gl.LINE_LOOP, gl.POINTS][topology],
      isSurface: topology < surfaces.length,
      isIndexed: indices !== null,
      count: indices ? indices.length : positions.length / 3,
    };
  }

  /**
   * @param {ReturnType<Renderer['link']>} linked
   * @param {Camera} camera
   */
  use({ program, uniform }, camera) {
    this.gl.useProgram(program);
    this.gl.uniformMatrix4fv(uniform('view'), false, camera.view());
    this.gl.uniformMatrix4fv(uniform('projection'), false, camera.projection());
    return uniform;
  }

  /** @param {ReturnType<Stage['draw']>} draw */
  setMaterial(draw) {
    const { gl } = this;
    const { uniform } = this.model;
    const image = draw.texcoordSet === 0 ? this.images[draw.image] : null;
    gl.uniform4fv(uniform('base_color'), draw.color);
    gl.uniform3fv(uniform('glow'), draw.glow);
    gl.uniform1f(uniform('cutoff'), draw.alphaMode === MASK ? draw.alphaCutoff : -1);
    gl.uniform1i(uniform('has_image'), image ? 1 : 0);
    if (!image) return;
    const wraps = [gl.REPEAT, gl.CLAMP_TO_EDGE, gl.MIRRORED_REPEAT];
    gl.uniformMatrix2x3fv(uniform('uv_transform'), false, draw.uvTransform);
    gl.activeTexture(gl.TEXTURE2);
    gl.bindTexture(gl.TEXTURE_2D, image);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wraps[draw.wrap[0]]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wraps[draw.wrap[1]]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, draw.isNearest ? gl.NEAREST : gl.LINEAR);
    gl.activeTexture(gl.TEXTURE0);
  }

  /**
   * Both sides of every surface are drawn, so that a reviewer misses nothing.
   * @param {Camera} camera
   * @param {boolean} isGhost In one translucent colour, and only where it is not on what was drawn before.
   */
  drawModel(camera, isGhost) {
    const { gl, stage } = this;
    const uniform = this.use(this.model, camera);
    gl.uniform4f(uniform('fit'), ...camera.box.centre, 1 / camera.box.radius);
    gl.uniform1i(uniform('sinew_poses'), 1);
    gl.uniform1i(uniform('image'), 2);
    gl.uniform1i(uniform('is_ghost'), Number(isGhost));
    gl.polygonOffset(isGhost ? 0.2 : 0, isGhost ? 4 : 0);
    gl.activeTexture(gl.TEXTURE1);
    gl.bindTexture(gl.TEXTURE_2D, this.poses);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, TEXTURE_WIDTH, stage.tables.rows, gl.RGBA, gl.FLOAT, stage.texels());
    gl.activeTexture(gl.TEXTURE0);
    gl.vertexAttrib4f(2, 1, 1, 1, 1); // For primitives without colours.
    for (const isBlended of [false, true]) {
      gl.uniform1i(uniform('is_blended'), Number(isBlended));
      gl.depthMask(!isBlended || isGhost);
      this.parts.forEach((part, index) => {
        const draw = stage.draw(index);
        if (!draw.isVisible || !part.count || (isGhost || draw.alphaMode === BLEND) !== isBlended) return;
        this.setMaterial(draw);
        gl.uniform4iv(uniform('sinew_record'), draw.record);
        gl.uniform1i(uniform('is_surface'), Number(part.isSurface));
        gl.bindTexture(gl.TEXTURE_2D, part.texture);
        gl.bindVertexArray(part.vertices);
        if (part.isIndexed) gl.drawElements(part.mode, part.count, gl.UNSIGNED_INT, 0);
        else gl.drawArrays(part.mode, 0, part.count);
      });
    }
    gl.depthMask(true);
  }

  /**
   * @param {Camera} camera
   * @param {Ground} ground
   */
  drawGround(camera, { level, cell }) {
    const { gl } = this;
    const { centre, radius } = camera.box;
    const uniform = this.use(this.ground, camera);
    // A little low, so that it does not flicker through a floor that the model has.
    gl.uniform1f(uniform('level'), (level - centre[1]) / radius - 0.002);
    gl.uniform3f(uniform('cells'), (centre[0] / cell) % 1, (centre[2] / cell) % 1, radius / cell);
    gl.bindVertexArray(this.square);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  clear() {
    const { gl } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    for (const capability of [gl.DEPTH_TEST, gl.BLEND, gl.POLYGON_OFFSET_FILL]) gl.enable(capability);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }
}
