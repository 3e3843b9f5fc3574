#include "io/gltf/import/draco.h"

#ifdef SNW_WITH_DRACO

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_kd_tree_decoder.h>
#include <draco/compression/point_cloud/point_cloud_sequential_decoder.h>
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

/* Generous estimates of the decoder's own memory. */
constexpr double ELEMENT_BYTES = 128;  /* A face or a point. */
constexpr double SEAM_BYTES = 96;      /* A face, for each attribute that has a connectivity of its own. */
constexpr double COMPONENT_BYTES = 16; /* A number of a point: coded, predicted and decoded. */
constexpr double KD_STACK_BYTES = 256; /* Times the square of the numbers in a point. */

struct job {
    draco::DecoderBuffer buffer;
    double room;
    snw_draco_promise &promise;
    bool wants_values;
    sinew_status stopped = SINEW_ERROR_INVALID; /* What the decoder's failure means. */
};

/* The library has no call for this, so it follows the bitstream's specification as far as the counts. */
bool read_counts(draco::DecoderBuffer buffer, draco::DracoHeader &header, snw_draco_counts &out,
                 uint8_t &seams) {
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.version_major != 2 ||
        header.version_minor < 2 || header.encoder_type > draco::TRIANGULAR_MESH ||
        header.encoder_method > 1) {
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
           draco::DecodeVarint(&out.faces, &buffer) && buffer.Decode(&seams);
}

bool attributes_fit(const draco::PointCloud &cloud, job &work) {
    double components = 0;
    for (int32_t i = 0; i < cloud.num_attributes(); i++) {
        components += cloud.attribute(i)->num_components();
    }
    const double bytes = components * cloud.num_points() * COMPONENT_BYTES;
    work.promise.counts.points = cloud.num_points();
    work.promise.attributes = static_cast<uint32_t>(cloud.num_attributes());
    if (bytes + components * components * KD_STACK_BYTES > work.room) {
        return false;
    }
    work.promise.attribute_bytes = static_cast<uint64_t>(bytes);
    return true;
}

/* The attributes are declared after the faces' data, so only the decoder can find them. This step of it comes
 * when they are known, and none is allocated yet. */
template <class Decoder> class guarded final : public Decoder {
  public:
    explicit guarded(job &given) : work(given) {}

  protected:
    bool DecodeAllAttributes() override {
        if (!attributes_fit(*this->point_cloud(), work)) {
            work.stopped = SINEW_ERROR_LIMIT;
            return false;
        }
        work.stopped = work.wants_values ? SINEW_ERROR_INVALID : SINEW_OK;
        return work.wants_values && Decoder::DecodeAllAttributes();
    }

  private:
    job &work;
};

template <class Decoder, class Geometry> sinew_status decode_as(job &work, snw_draco **out) {
    auto geometry = std::make_unique<Geometry>();
    const draco::Status status =
        guarded<Decoder>(work).Decode(draco::DecoderOptions(), &work.buffer, geometry.get());
    if (!status.ok()) {
        (void)std::snprintf(work.promise.damage, sizeof work.promise.damage, "%s", status.error_msg());
        return work.stopped;
    }
    auto decoded = std::make_unique<snw_draco>();
    decoded->points = std::move(geometry);
    decoded->mesh = dynamic_cast<const draco::Mesh *>(decoded->points.get());
    *out = decoded.release();
    return SINEW_OK;
}

sinew_status decode(job &work, snw_draco **out) {
    draco::DracoHeader header{};
    snw_draco_counts &counts = work.promise.counts;
    uint8_t seams = 0;
    if (!read_counts(work.buffer, header, counts, seams)) {
        (void)std::snprintf(work.promise.damage, sizeof work.promise.damage,
                            "it does not start as Draco 2.2 or later does");
        return SINEW_ERROR_INVALID;
    }
    work.promise.attributes = seams;
    work.room -= counts.points * ELEMENT_BYTES + counts.faces * (ELEMENT_BYTES + seams * SEAM_BYTES);
    if (work.room < 0) {
        return SINEW_ERROR_LIMIT;
    }
    if (header.encoder_type == draco::POINT_CLOUD) {
        return header.encoder_method == draco::POINT_CLOUD_SEQUENTIAL_ENCODING
                   ? decode_as<draco::PointCloudSequentialDecoder, draco::PointCloud>(work, out)
                   : decode_as<draco::PointCloudKdTreeDecoder, draco::PointCloud>(work, out);
    }
    return header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
               ? decode_as<draco::MeshSequentialDecoder, draco::Mesh>(work, out)
               : decode_as<draco::MeshEdgebreakerDecoder, draco::Mesh>(work, out);
}

} // namespace

bool snw_draco_is_built(void) {
    return true;
}

sinew_status snw_draco_decode(const void *data, size_t size, uint64_t room, snw_draco_promise *promise,
                              snw_draco **out) {
    *promise = {};
    try {
        job work{{}, static_cast<double>(room), *promise, out != nullptr};
        work.buffer.Init(static_cast<const char *>(data), size);
        return decode(work, out);
    } catch (const std::bad_alloc &) {
        return SINEW_ERROR_OUT_OF_MEMORY;
    } catch (...) {
        (void)std::snprintf(promise->damage, sizeof promise->damage, "the decoder gave up");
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

sinew_status snw_draco_decode(const void *, size_t, uint64_t, snw_draco_promise *, snw_draco **) {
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
