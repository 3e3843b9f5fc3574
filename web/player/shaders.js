// The player's own GLSL. Points are in the camera's fitted space. The canvas is transparent, and the greys
// here suit a light page and a dark one.

const VERSION = '#version 300 es\nprecision highp float;\n';

/** @param {string} sinew The text of sinew.glsl. */
export const modelShaders = (sinew) => ({
  vertex: `${VERSION}${sinew}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 texcoord;
uniform mat2x3 uv_transform;
uniform vec4 fit; // The centre, and 1 over the radius.
uniform mat4 view, projection;
out vec3 eye_point, eye_normal;
out vec4 tint;
out vec2 uv;

void main() {
    vec3 point = position, direction = normal;
    sinew_deform(gl_VertexID, 0, point, direction);
    eye_point = (view * vec4((point - fit.xyz) * fit.w, 1.0)).xyz;
    eye_normal = mat3(view) * direction;
    tint = color;
    uv = vec3(texcoord, 1.0) * uv_transform;
    gl_Position = projection * vec4(eye_point, 1.0);
    gl_PointSize = 3.0;
}`,
  fragment: `${VERSION}
in vec3 eye_point, eye_normal;
in vec4 tint;
in vec2 uv;
uniform vec4 base_color;
uniform vec3 glow;
uniform float cutoff;
uniform sampler2D image;
uniform bool is_surface, has_image, is_blended, is_ghost;
out vec4 pixel;

void main() {
    // The face's own normal points at the eye. It stands in for a missing one, and flips a back face's.
    vec3 face = cross(dFdx(eye_point) * 1e3, dFdy(eye_point) * 1e3);
    vec3 n = dot(eye_normal, eye_normal) > 1e-8 ? faceforward(eye_normal, -face, eye_normal) : face;
    n = is_surface ? normalize(n) : vec3(0.0, 0.0, 1.0);

    const vec3 key = normalize(vec3(-0.45, 0.65, 0.6));
    vec3 light = mix(vec3(0.06, 0.055, 0.05), vec3(0.17, 0.19, 0.23), 0.5 + 0.5 * n.y)
        + vec3(0.6, 0.56, 0.5) * max(dot(n, key), 0.0)
        + vec3(0.07, 0.085, 0.11) * max(dot(n, vec3(0.8, 0.0, 0.6)), 0.0);
    float gloss = 0.04 * pow(max(dot(n, normalize(key + vec3(0.0, 0.0, 1.0))), 0.0), 24.0);
    vec4 surface = base_color * tint * (has_image ? texture(image, uv) : vec4(1.0));
    if (is_ghost) surface = vec4(1.0, 0.1, 0.55, 0.55);
    else if (surface.a < cutoff) discard;
    vec3 linear = surface.rgb * light * 1.25 + gloss + (is_ghost ? vec3(0.0) : glow) + 0.004;
    float alpha = is_blended ? surface.a : 1.0;
    pixel = vec4(pow(clamp(linear, 0.0, 1.0), vec3(1.0 / 2.2)) * alpha, alpha);
}`,
});

export const groundShaders = {
  vertex: `${VERSION}
layout(location = 0) in vec2 corner;
uniform mat4 view, projection;
uniform float level;
out vec2 point;

void main() {
    point = 2.0 * corner;
    gl_Position = projection * view * vec4(point.x, level, point.y, 1.0);
}`,
  fragment: `${VERSION}
in vec2 point;
uniform vec3 cells; // Where the centre is in its cell, and the cells in one unit.
out vec4 pixel;

void main() {
    vec2 at = cells.xy + point * cells.z;
    vec2 pixels = abs(fract(at + 0.5) - 0.5) / fwidth(at);
    float line = 1.0 - min(min(pixels.x, pixels.y), 1.0);
    float alpha = (0.07 + 0.45 * line) * (1.0 - smoothstep(0.5, 2.0, length(point)));
    pixel = vec4(vec3(0.5, 0.52, 0.56) * alpha, alpha);
}`,
};
