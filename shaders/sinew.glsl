// Morphs and skins a vertex as sinew_mesh_deform does, for GLSL 3.30 and GLSL ES 3.00 (WebGL 2).
// Put this after the #version line of a vertex shader, and call sinew_deform. sinew/gpu.h packs the textures,
// which are RGBA32F with NEAREST filters. Every name here starts with sinew_.

uniform highp sampler2D sinew_mesh;  // From sinew_gpu_pack_primitive.
uniform highp sampler2D sinew_poses; // A record for each character.
uniform int sinew_character_texels;  // The size of a record.

// Where things start within a record, in texels, or -1 for none.
//   x  the skin's palette    y  not read
//   z  the node's matrix     w  the morph weights, from sinew_gpu_pack_weights
uniform ivec4 sinew_record;

vec4 sinew_texel(highp sampler2D from, int texel) {
    return texelFetch(from, ivec2(texel & 2047, texel >> 11), 0);
}

// Its columns are the matrix's rows, so vectors multiply it from the left.
mat3x4 sinew_matrix(int texel) {
    return mat3x4(sinew_texel(sinew_poses, texel), sinew_texel(sinew_poses, texel + 1),
                  sinew_texel(sinew_poses, texel + 2));
}

// Of 16 bits. Neither version of GLSL has bitCount.
int sinew_count_bits(int bits) {
    bits -= (bits >> 1) & 0x5555;
    bits = (bits & 0x3333) + ((bits >> 2) & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0f0f;
    return (bits + (bits >> 8)) & 31;
}

// One target's differences for a vertex's position, normal and tangent.
mat3 sinew_differences(int target_texel, int vertex) {
    mat3 found = mat3(0.0);
    ivec4 target = ivec4(sinew_texel(sinew_mesh, target_texel));
    int index = (vertex >> 4) - target.y;
    if (index >= 0 && index < target.z) {
        ivec2 group = ivec2(sinew_texel(sinew_mesh, target.x + index).xy);
        int bit = 1 << (vertex & 15);
        if ((group.y & bit) != 0) {
            int texel = group.x + sinew_count_bits(group.y & (bit - 1)) * sinew_count_bits(target.w);
            if ((target.w & 1) != 0) {
                found[0] = sinew_texel(sinew_mesh, texel++).xyz;
            }
            if ((target.w & 2) != 0) {
                found[1] = sinew_texel(sinew_mesh, texel++).xyz;
            }
            if ((target.w & 4) != 0) {
                found[2] = sinew_texel(sinew_mesh, texel).xyz;
            }
        }
    }
    return found;
}

// The blend of a vertex's joints. With none, the node's matrix.
mat3x4 sinew_blend(ivec2 influences, int record) {
    if (sinew_record.x < 0 || influences.y == 0) {
        return sinew_record.z < 0 ? mat3x4(1.0) : sinew_matrix(record + sinew_record.z);
    }
    mat3x4 sum = mat3x4(0.0);
    for (int i = 0; i < influences.y; i += 2) {
        vec4 pairs = sinew_texel(sinew_mesh, influences.x + (i >> 1));
        sum += pairs.y * sinew_matrix(record + sinew_record.x + 3 * int(pairs.x));
        if (pairs.w > 0.0) {
            sum += pairs.w * sinew_matrix(record + sinew_record.x + 3 * int(pairs.z));
        }
    }
    return sum;
}

// Where a matrix has flattened a direction to nothing, `original` stands in. Dividing by the largest
// component first keeps the squares within a float's range.
vec3 sinew_unit(vec3 transformed, vec3 original) {
    vec3 size = abs(transformed);
    float largest = max(size.x, max(size.y, size.z));
    vec3 kept = largest > 1e-37 && size.x + size.y + size.z < 1e37 ? transformed / largest : original;
    return kept * inversesqrt(max(dot(kept, kept), 1e-30));
}

// Takes a vertex from its mesh's space to the world's. `vertex` is its index in the primitive, as a rule
// gl_VertexID, and `character` is as a rule gl_InstanceID. The tangent's handedness is kept.
void sinew_deform(int vertex, int character, inout vec3 position, inout vec3 normal, inout vec4 tangent) {
    int record = character * sinew_character_texels;
    ivec4 entry = ivec4(sinew_texel(sinew_mesh, vertex));

    mat3 morphed = mat3(position, normal, tangent.xyz);
    int weights = record + sinew_record.w;
    int count = sinew_record.w < 0 ? 0 : int(sinew_texel(sinew_poses, weights).x);
    for (int i = 1; i <= count; i++) {
        vec2 listed = sinew_texel(sinew_poses, weights + i).xy;
        if (int(listed.x) < entry.w) {
            morphed += listed.y * sinew_differences(entry.z + int(listed.x), vertex);
        }
    }

    mat3x4 rows = sinew_blend(entry.xy, record);
    position = vec4(morphed[0], 1.0) * rows;
    tangent.xyz = sinew_unit(vec4(morphed[2], 0.0) * rows, morphed[2]);

    // The inverse transpose is the cofactors over the determinant, of which only the sign matters.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    // That of a flat matrix is only rounding, so it counts as positive.
    bool mirrors = dot(cofactors[0], x) < -2e-6 * length(x) * length(y) * length(z);
    normal = sinew_unit(morphed[1] * cofactors * (mirrors ? -1.0 : 1.0), morphed[1]);
}

void sinew_deform(int vertex, int character, inout vec3 position, inout vec3 normal) {
    vec4 tangent = vec4(0.0);
    sinew_deform(vertex, character, position, normal, tangent);
}
