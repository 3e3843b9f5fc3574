#include "gltf/draco.h"

#ifdef SNW_WITH_DRACO

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstdio>
#include <memory>
#include <new>

struct snw_draco {
    std::unique_ptr<draco::PointCloud> points;
    const draco::Mesh *mesh = nullptr; /* The same object, if it has faces. */
};

namespace {

/* The library has no call for this, so it follows the bitstream's specification as far as the counts. */
bool read_counts(draco::DecoderBuffer &buffer, snw_draco_counts &out) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.version_major != 2 ||
        header.version_minor < 2) {
        return false;
    }
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
        return false;
    }
    if (header.encoder_type == draco::POINT_CLOUD) {
        return buffer.Decode(&out.points);
    }
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        return draco::DecodeVarint(&out.faces, &buffer) && draco::DecodeVarint(&out.points, &buffer);
    }
    uint8_t traversal = 0;
    return buffer.Decode(&traversal) && draco::DecodeVarint(&out.points, &buffer) &&
           draco::DecodeVarint(&out.faces, &buffer);
}

draco::DecoderBuffer buffer_of(const void *data, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(data), size);
    return buffer;
}

} // namespace

bool snw_draco_is_built(void) {
    return true;
}

bool snw_draco_peek(const void *data, size_t size, snw_draco_counts *out) {
    try {
        draco::DecoderBuffer buffer = buffer_of(data, size);
        return read_counts(buffer, *out);
    } catch (...) {
        return false;
    }
}

sinew_status snw_draco_decode(const void *data, size_t size, snw_draco **out, char *cause, size_t capacity) {
    try {
        draco::DecoderBuffer buffer = buffer_of(data, size);
        auto result = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
        if (!result.ok()) {
            (void)std::snprintf(cause, capacity, "%s", result.status().error_msg());
            return SINEW_ERROR_INVALID;
        }
        auto decoded = std::make_unique<snw_draco>();
        decoded->points = std::move(result).value();
        decoded->mesh = dynamic_cast<const draco::Mesh *>(decoded->points.get());
        *out = decoded.release();
        return SINEW_OK;
    } catch (const std::bad_alloc &) {
        return SINEW_ERROR_OUT_OF_MEMORY;
    } catch (...) {
        (void)std::snprintf(cause, capacity, "the decoder gave up");
        return SINEW_ERROR_INVALID;
    }
}

void snw_draco_free(snw_draco *decoded) {
    delete decoded;
}

snw_draco_counts snw_draco_size(const snw_draco *decoded) {
    return {decoded->points->num_points(), decoded->mesh ? decoded->mesh->num_faces() : 0};
}

void snw_draco_faces(const snw_draco *decoded, uint32_t *out) {
    for (draco::FaceIndex face(0); face < snw_draco_size(decoded).faces; ++face) {
        for (const draco::PointIndex &corner : decoded->mesh->face(face)) {
            *out++ = corner.value();
        }
    }
}

bool snw_draco_attribute(snw_draco *decoded, uint32_t id, uint32_t width, bool normalized, float *out) {
    const int32_t place = decoded->points->GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = place < 0 ? nullptr : decoded->points->attribute(place);
    const uint32_t count = decoded->points->num_points();
    if (!attribute || !attribute->buffer() || attribute->num_components() != width ||
        (!attribute->is_mapping_identity() && attribute->indices_map_size() < count)) {
        return false;
    }
    attribute->set_normalized(normalized); /* In glTF, the accessor says so. */
    for (draco::PointIndex point(0); point < count; ++point, out += width) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, out)) {
            return false;
        }
    }
    return true;
}

#else

bool snw_draco_is_built(void) {
    return false;
}

bool snw_draco_peek(const void *, size_t, snw_draco_counts *) {
    return false;
}

sinew_status snw_draco_decode(const void *, size_t, snw_draco **, char *, size_t) {
    return SINEW_ERROR_UNSUPPORTED;
}

void snw_draco_free(snw_draco *) {}

snw_draco_counts snw_draco_size(const snw_draco *) {
    return {};
}

void snw_draco_faces(const snw_draco *, uint32_t *) {}

bool snw_draco_attribute(snw_draco *, uint32_t, uint32_t, bool, float *) {
    return false;
}

#endif
