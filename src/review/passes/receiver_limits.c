/* The receiver pass for the file as a whole: the extensions that it requires, and the profile's limits. */
#include "review/passes/passes.h"

static const char *const limited[SNW_LIMIT_COUNT] = {"joints", "influences on a vertex", "morph targets",
                                                     "skins"};

/* `index` is that of a skin or a mesh, or SINEW_NONE for the file. */
static void check_limit(snw_reviewer *reviewer, snw_limit limit, uint32_t index, const char *name,
                        uint32_t count) {
    const snw_maximum bound = reviewer->profile->limits[limit];
    if (!bound.known || count <= bound.most) {
        return;
    }
    const bool is_skin = limit == SNW_MAX_JOINTS;
    const snw_label owner =
        index == SINEW_NONE ? (snw_label){"the file"} : snw_label_of(is_skin ? "skin" : "mesh", index, name);
    const char *pointer = index == SINEW_NONE
                              ? "/skins"
                              : snw_format(reviewer, "/%s/%" PRIu32, is_skin ? "skins" : "meshes", index);
    const char *text = snw_format(reviewer, "%s has %" PRIu32 " %s, and the receiver takes %" PRIu32,
                                  owner.text, count, limited[limit], bound.most);
    SNW_MEASURED(reviewer, snw_add_finding(reviewer, SNW_RECEIVER_LIMIT_EXCEEDED, pointer, text),
                 {"count", count}, {"limit", bound.most});
}

static void check_limits(snw_reviewer *reviewer) {
    const snw_document *document = &reviewer->document;
    const uint32_t skins = document->counts[SNW_SKINS];
    bool applies[SNW_LIMIT_COUNT] = {[SNW_MAX_JOINTS] = skins > 0, [SNW_MAX_SKINS] = skins > 1};
    bool unread = false;
    check_limit(reviewer, SNW_MAX_SKINS, SINEW_NONE, NULL, skins);
    for (uint32_t i = 0; i < skins; i++) {
        check_limit(reviewer, SNW_MAX_JOINTS, i, document->skins[i].name, document->skins[i].joints.count);
    }
    for (uint32_t i = 0; i < document->counts[SNW_MESHES]; i++) {
        const snw_mesh *mesh = &document->meshes[i];
        const uint32_t influences = reviewer->influences[i] == SINEW_NONE ? 0 : reviewer->influences[i];
        unread |= reviewer->influences[i] == SINEW_NONE;
        applies[SNW_MAX_INFLUENCES] |= influences > 0;
        applies[SNW_MAX_MORPH_TARGETS] |= mesh->target_count > 0;
        check_limit(reviewer, SNW_MAX_INFLUENCES, i, mesh->name, influences);
        check_limit(reviewer, SNW_MAX_MORPH_TARGETS, i, mesh->name, mesh->target_count);
    }
    for (size_t limit = 0; limit < SNW_LIMIT_COUNT; limit++) {
        if (applies[limit] && reviewer->profile->limits[limit].known) {
            snw_checked(reviewer,
                        snw_format(reviewer, "The number of %s, against the profile.", limited[limit]));
        } else if (applies[limit]) {
            snw_not_checked(reviewer,
                            snw_format(reviewer, "How many %s the receiver takes: the profile does not say.",
                                       limited[limit]));
        }
    }
    if (unread) {
        snw_not_checked(reviewer, "The number of influences in meshes whose weights cannot be read.");
    }
}

static void check_extensions(snw_reviewer *reviewer) {
    const snw_strings *unsupported = &reviewer->profile->unsupported_extensions;
    snw_json_cursor item = snw_json_items(snw_json_get(reviewer->document.json, "extensionsRequired"));
    uint32_t index = 0;
    for (; snw_json_next_item(&item); index++) {
        size_t i = 0;
        while (i < unsupported->count && !snw_json_equals(snw_json_text(item.value), unsupported->items[i])) {
            i++;
        }
        if (i < unsupported->count) {
            snw_add_finding(reviewer, SNW_RECEIVER_LACKS_EXTENSION,
                            snw_format(reviewer, "/extensionsRequired/%" PRIu32, index),
                            snw_format(reviewer, "the file requires %s, which the receiver does not read",
                                       unsupported->items[i]));
        }
    }
    if (index) {
        snw_not_checked(reviewer, "Whether the receiver reads the required extensions, but for any that the "
                                  "profile says it lacks.");
    }
}

void snw_review_receiver_limits(snw_reviewer *reviewer) {
    check_extensions(reviewer);
    check_limits(reviewer);
}
