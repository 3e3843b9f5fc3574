#include "io/gltf/import/draco.h"

#include "sinew/gltf.h"

/* While Draco decodes on this thread, what it may still allocate; negative once it has asked for more. */
static thread_local double *allowance;

bool sinew_draco_may_allocate(size_t bytes) {
    return !allowance || (*allowance -= static_cast<double>(bytes)) >= 0;
}

#ifdef SNW_WITH_DRACO

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_kd_tree_decoder.h>
#include <draco/compression/point_cloud/point_cloud_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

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
constexpr double METADATA_BYTES = 128; /* A byte of metadata. */

struct job {
    draco::DecoderBuffer buffer;
    double budget;
    snw_draco_header &declared;
    bool wants_values;
    sinew_status stopped = SINEW_ERROR_INVALID; /* What the decoder's failure means. */
};

bool skip_counted(draco::DecoderBuffer &buffer, uint32_t size) {
    const bool fits = size <= buffer.remaining_size();
    buffer.Advance(fits ? size : 0);
    return fits;
}

bool skip_name(draco::DecoderBuffer &buffer) {
    uint8_t size = 0;
    return buffer.Decode(&size) && skip_counted(buffer, size);
}

/* One element and all beneath it. The library reserves memory for the children that each claims to have, so
 * they are first seen to be there. */
bool skip_metadata(draco::DecoderBuffer &buffer) {
    uint32_t count = 0;
    for (uint64_t pending = 1; pending > 0; pending += count) {
        bool is_whole = draco::DecodeVarint(&count, &buffer);
        for (uint32_t size = 0; is_whole && count > 0; count--) {
            is_whole = skip_name(buffer) && draco::DecodeVarint(&size, &buffer) && skip_counted(buffer, size);
        }
        if (!is_whole || !draco::DecodeVarint(&count, &buffer) ||
            (--pending + count > 0 && !skip_name(buffer))) {
            return false;
        }
    }
    return true;
}

bool skip_all_metadata(draco::DecoderBuffer &buffer) {
    uint32_t attributes = 0;
    bool is_whole = draco::DecodeVarint(&attributes, &buffer);
    for (uint32_t id = 0; is_whole && attributes > 0; attributes--) {
        is_whole = draco::DecodeVarint(&id, &buffer) && skip_metadata(buffer);
    }
    return is_whole && skip_metadata(buffer);
}

/* The library has no call for this, so it follows the bitstream's specification as far as the counts. */
bool read_counts(job &work, draco::DracoHeader &header, snw_draco_counts &out, uint8_t &seams) {
    draco::DecoderBuffer buffer = work.buffer;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.version_major != 2 ||
        header.version_minor < 2 || header.encoder_type > draco::TRIANGULAR_MESH ||
        header.encoder_method > 1) {
        return false;
    }
    if ((header.flags & METADATA_FLAG_MASK) != 0 && !skip_all_metadata(buffer)) {
        return false;
    }
    work.budget -= static_cast<double>(buffer.decoded_size()) * METADATA_BYTES;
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
    work.declared.counts.points = cloud.num_points();
    work.declared.attributes = static_cast<uint32_t>(cloud.num_attributes());
    if (bytes + components * components * KD_STACK_BYTES > work.budget) {
        return false;
    }
    work.declared.attribute_bytes = static_cast<uint64_t>(bytes);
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
        (void)std::snprintf(work.declared.damage, sizeof work.declared.damage, "%s", status.error_msg());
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
    snw_draco_counts &counts = work.declared.counts;
    uint8_t seams = 0;
    if (!read_counts(work, header, counts, seams)) {
        (void)std::snprintf(work.declared.damage, sizeof work.declared.damage,
                            "it does not start as Draco 2.2 or later does");
        return SINEW_ERROR_INVALID;
    }
    work.declared.attributes = seams;
    work.budget -= counts.points * ELEMENT_BYTES + counts.faces * (ELEMENT_BYTES + seams * SEAM_BYTES);
    if (work.budget < 0) {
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

sinew_status snw_draco_decode(const void *data, size_t size, uint64_t budget, snw_draco_header *declared,
                              snw_draco **out) {
    *declared = {};
    auto left = static_cast<double>(budget);
    sinew_status status = SINEW_ERROR_INVALID;
    allowance = &left;
    try {
        job work{{}, static_cast<double>(budget), *declared, out != nullptr};
        work.buffer.Init(static_cast<const char *>(data), size);
        status = decode(work, out);
    } catch (const std::bad_alloc &) {
        status = left < 0 ? SINEW_ERROR_LIMIT : SINEW_ERROR_OUT_OF_MEMORY;
    } catch (...) {
        (void)std::snprintf(declared->damage, sizeof declared->damage, "the decoder gave up");
    }
    allowance = nullptr;
    return status;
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
    const int32_t index = decoded->points->GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = index < 0 ? nullptr : decoded->points->attribute(index);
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

sinew_status snw_draco_decode(const void *, size_t, uint64_t, snw_draco_header *, snw_draco **) {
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
