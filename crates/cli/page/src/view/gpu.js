/** @import { Geometry } from "#page/view/meshes.js" */
import { cached } from "#page/collections.js";
import { FRAGMENT_SHADER, VERTEX_SHADER } from "#page/view/shaders.js";

/** The floats of each attribute of an instance: its position, its rotation, and its half sides and radius. */
const INSTANCE_LAYOUT = [3, 4, 4];
const INSTANCE_FLOATS = 11;

/** The program and the buffers of one WebGL context. */
export class Gpu {
  /** @type {Map<string, WebGLUniformLocation | null>} */
  #uniforms = new Map();
  #vertexArray = cached((/** @type {Geometry} */ geometry) => this.#upload(geometry));

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.instances = gl.createBuffer();
    this.program = gl.createProgram();
    this.#compile(gl.VERTEX_SHADER, VERTEX_SHADER);
    this.#compile(gl.FRAGMENT_SHADER, FRAGMENT_SHADER);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`WebGL refused the page's shaders: ${gl.getProgramInfoLog(this.program)}`);
    }
    gl.useProgram(this.program);
  }

  /** @param {string} name */
  uniform(name) {
    if (!this.#uniforms.has(name)) this.#uniforms.set(name, this.gl.getUniformLocation(this.program, name));
    return this.#uniforms.get(name) ?? null;
  }

  /** @param {Geometry} geometry @param {Float32Array} instances */
  draw(geometry, instances) {
    const { gl } = this;
    gl.bindVertexArray(this.#vertexArray(geometry));
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.bufferData(gl.ARRAY_BUFFER, instances, gl.STREAM_DRAW);
    if (geometry.isClosed) gl.enable(gl.CULL_FACE);
    else gl.disable(gl.CULL_FACE);
    const mode = geometry.isLines ? gl.LINES : gl.TRIANGLES;
    gl.drawElementsInstanced(mode, geometry.indices.length, gl.UNSIGNED_INT, 0, instances.length / INSTANCE_FLOATS);
  }

  /** @param {number} kind @param {string} source */
  #compile(kind, source) {
    const shader = this.gl.createShader(kind);
    if (!shader) return;
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }

  /** @param {Geometry} geometry */
  #upload({ corners, normals, indices }) {
    const { gl } = this;
    const vertexArray = gl.createVertexArray();
    gl.bindVertexArray(vertexArray);
    (normals ? [corners, normals] : [corners]).forEach((values, location) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 0, 0);
    });
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    let offset = 0;
    INSTANCE_LAYOUT.forEach((floats, i) => {
      gl.enableVertexAttribArray(2 + i);
      gl.vertexAttribPointer(2 + i, floats, gl.FLOAT, false, 4 * INSTANCE_FLOATS, 4 * offset);
      gl.vertexAttribDivisor(2 + i, 1);
      offset += floats;
    });
    return vertexArray;
  }
}
