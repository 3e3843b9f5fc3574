/* Sorts a review's findings, and reads each one's pointer to tell which animation, channel and node it
 * concerns and which pass of which channels it bears on. Once sorted, the worst of some findings is the
 * first. */
#include "review/passes/passes.h"

enum {
    TIMES,
    VALUES,
    INTERPOLATION,
    TARGET
};

typedef struct sampler_links {
    uint32_t channel; /* The first that uses it. */
    uint32_t worst[SNW_CHANNEL_PASSES];
} sampler_links;

/* The first channel that uses an accessor, of an animation that was asked for if any does; and as what. */
typedef struct accessor_use {
    uint32_t animation, channel, pass;
    bool used;
} accessor_use;

typedef struct links {
    snw_reviewer *reviewer;
    sinew_review *review;
    const snw_document *document;
    sampler_links **samplers;           /* By animation. */
    uint32_t *worst[SNW_ACCESSORS + 1]; /* For each buffer, view and accessor. */
    accessor_use *uses;
} links;

static void sort_findings(snw_reviewer *reviewer) {
    sinew_review *review = reviewer->review;
    const snw_review_finding *found =
        SNW_COPY(&reviewer->scratch, snw_review_finding, review->findings, review->finding_count);
    size_t sorted = 0;
    for (uint32_t severity = 0; found && severity <= SINEW_SEVERITY_INFO; severity++) {
        for (size_t i = 0; i < review->finding_count; i++) {
            if (found[i].shown.severity == severity) {
                review->findings[sorted++] = found[i];
            }
        }
    }
}

/* Steps over `prefix` and an index below `count`, and gives that index; or SINEW_NONE. */
static uint32_t take_index(const char **pointer, const char *prefix, uint32_t count) {
    const size_t size = strlen(prefix);
    if (strncmp(*pointer, prefix, size) != 0) {
        return SINEW_NONE;
    }
    const char *token = *pointer + size;
    const size_t digits = strcspn(token, "/");
    const uint32_t index = snw_json_token_index(token, digits);
    if (index >= count) {
        return SINEW_NONE;
    }
    *pointer = token + digits;
    return index;
}

static void note_worst(uint32_t *worst, uint32_t finding) {
    *worst = finding < *worst ? finding : *worst;
}

static void set_channel(const links *all, sinew_finding *shown, uint32_t animation, uint32_t channel) {
    shown->animation = animation;
    shown->channel = channel;
    if (channel != SINEW_NONE) {
        shown->node = all->review->animations[animation].channels[channel].target.node;
    }
}

/* A rule of one of the four passes keeps it, and a general one takes the pass of the JSON member that it
 * points to. */
static void link_to_animation(const links *all, uint32_t index, uint32_t animation, const char *rest) {
    snw_review_finding *finding = &all->review->findings[index];
    const snw_animation *declared = &all->document->animations[animation];
    const snw_pass rule_pass = snw_review_rules[finding->rule].pass;
    uint32_t channel = take_index(&rest, "/channels/", declared->channel_count);
    const uint32_t sampler =
        channel == SINEW_NONE ? take_index(&rest, "/samplers/", declared->sampler_count) : SINEW_NONE;
    uint32_t pass =
        rule_pass >= SNW_PASS_TIMES && rule_pass <= SNW_PASS_TARGET ? rule_pass - SNW_PASS_TIMES : SINEW_NONE;
    uint32_t *worst = NULL;
    if (sampler != SINEW_NONE) {
        channel = all->samplers[animation][sampler].channel;
        worst = all->samplers[animation][sampler].worst;
        pass = strcmp(rest, "/input") == 0           ? TIMES
               : strcmp(rest, "/output") == 0        ? VALUES
               : strcmp(rest, "/interpolation") == 0 ? INTERPOLATION
                                                     : pass;
    } else if (channel != SINEW_NONE) {
        worst = all->review->animations[animation].channels[channel].worst_finding;
        if (rule_pass == SNW_PASS_FILE && strncmp(rest, "/target", strlen("/target")) == 0) {
            pass = TARGET;
        }
    }
    set_channel(all, &finding->shown, animation, channel);
    if (worst && pass != SINEW_NONE) {
        finding->shown.pass = snw_pass_names[SNW_PASS_TIMES + pass];
        note_worst(&worst[pass], index);
    } else if (worst && rule_pass == SNW_PASS_FILE && snw_rules[finding->rule].effect >= SNW_EFFECT_SPOIL) {
        /* A sampler or a channel that lacks a part: it bears on each pass that is left with nothing. */
        const snw_channel_info *info =
            channel == SINEW_NONE ? NULL : &all->review->animations[animation].channels[channel];
        const bool lacks[] = {info && info->times.declared.accessor == SINEW_NONE,
                              info && info->values.declared.accessor == SINEW_NONE,
                              info && !info->interpolation.effective,
                              info && sampler == SINEW_NONE && info->target.exists == SNW_NO};
        for (size_t i = 0; i < SNW_CHANNEL_PASSES; i++) {
            note_worst(&worst[i], lacks[i] ? index : SINEW_NONE);
        }
    }
}

static void link_to_accessor(const links *all, snw_review_finding *finding, uint32_t accessor) {
    const accessor_use *use = &all->uses[accessor];
    if (use->used) {
        finding->shown.pass = snw_pass_names[SNW_PASS_TIMES + use->pass];
        set_channel(all, &finding->shown, use->animation, use->channel);
    } else if (snw_review_rules[finding->rule].pass == SNW_PASS_VALUES) {
        finding->shown.pass = snw_pass_names[SNW_PASS_FILE];
    }
}

/* An artist knows a mesh or a skin by its name, and not by a pointer. */
static void name_owner(const links *all, sinew_finding *shown, const char *kind, uint32_t index,
                       const char *name) {
    const snw_label label = snw_label_of(kind, index, name);
    if (name && *name && !strstr(shown->message, label.text)) {
        shown->message = snw_format(all->reviewer, "in %s, %s", label.text, shown->message);
    }
}

static void link_finding(const links *all, uint32_t index) {
    static const char *const storage[] = {"/buffers/", "/bufferViews/", "/accessors/"};
    snw_review_finding *finding = &all->review->findings[index];
    const uint32_t *counts = all->document->counts;
    const char *rest = finding->shown.pointer;
    uint32_t item = take_index(&rest, "/animations/", counts[SNW_ANIMATIONS]);
    if (item != SINEW_NONE) {
        link_to_animation(all, index, item, rest);
        return;
    }
    for (size_t kind = 0; kind < SNW_COUNT_OF(storage); kind++) {
        item = take_index(&rest, storage[kind], counts[kind]);
        if (item == SINEW_NONE) {
            continue;
        }
        note_worst(&all->worst[kind][item], index);
        if (kind == SNW_ACCESSORS) {
            link_to_accessor(all, finding, item);
        }
        return;
    }
    finding->shown.node = take_index(&rest, "/nodes/", counts[SNW_NODES]);
    item = take_index(&rest, "/meshes/", counts[SNW_MESHES]);
    if (item != SINEW_NONE) {
        name_owner(all, &finding->shown, "mesh", item, all->document->meshes[item].name);
    }
    item = take_index(&rest, "/skins/", counts[SNW_SKINS]);
    if (item != SINEW_NONE) {
        name_owner(all, &finding->shown, "skin", item, all->document->skins[item].name);
    }
}

/* A finding in a view or a buffer counts only where it kept the accessor from being read. */
static uint32_t worst_in_accessor(const links *all, uint32_t index) {
    if (index == SINEW_NONE) {
        return SINEW_NONE;
    }
    const snw_accessor *accessor = &all->document->accessors[index];
    uint32_t worst = all->worst[SNW_ACCESSORS][index];
    const char *cause = accessor->fault ? accessor->fault->pointer : "";
    const uint32_t view = take_index(&cause, "/bufferViews/", all->document->counts[SNW_VIEWS]);
    const uint32_t buffer = take_index(&cause, "/buffers/", all->document->counts[SNW_BUFFERS]);
    note_worst(&worst, view == SINEW_NONE ? view : all->worst[SNW_VIEWS][view]);
    note_worst(&worst, buffer == SINEW_NONE ? buffer : all->worst[SNW_BUFFERS][buffer]);
    return worst;
}

static void *new_unset(snw_arena *arena, size_t count, size_t size) {
    void *items = snw_arena_uninitialised(arena, count, size);
    return items ? memset(items, 0xFF, count * size) : NULL;
}

static void note_use(const links *all, uint32_t accessor, accessor_use use) {
    const snw_animation_info *animations = all->review->animations;
    if (accessor != SINEW_NONE &&
        (!all->uses[accessor].used ||
         (animations[all->uses[accessor].animation].is_left_out && !animations[use.animation].is_left_out))) {
        all->uses[accessor] = use;
    }
}

static bool prepare(links *all, snw_arena *scratch) {
    const uint32_t *counts = all->document->counts;
    for (size_t kind = 0; kind <= SNW_ACCESSORS; kind++) {
        all->worst[kind] = new_unset(scratch, counts[kind], sizeof(uint32_t));
    }
    all->uses = SNW_NEW(scratch, accessor_use, counts[SNW_ACCESSORS]);
    all->samplers = SNW_NEW(scratch, sampler_links *, counts[SNW_ANIMATIONS]);
    if (!all->uses || !all->samplers) {
        return false;
    }
    for (uint32_t a = 0; a < counts[SNW_ANIMATIONS]; a++) {
        sampler_links *samplers =
            new_unset(scratch, all->document->animations[a].sampler_count, sizeof *samplers);
        if (!samplers) {
            return false;
        }
        all->samplers[a] = samplers;
        for (uint32_t c = 0; c < all->review->animations[a].channel_count; c++) {
            const snw_channel_info *info = &all->review->animations[a].channels[c];
            if (info->sampler != SINEW_NONE) {
                note_worst(&samplers[info->sampler].channel, c);
            }
            note_use(all, info->times.declared.accessor, (accessor_use){a, c, TIMES, true});
            note_use(all, info->values.declared.accessor, (accessor_use){a, c, VALUES, true});
        }
    }
    return true;
}

void snw_link_findings(snw_reviewer *reviewer) {
    sinew_review *review = reviewer->review;
    if (!review->finding_count) {
        return;
    }
    sort_findings(reviewer);
    links all = {.reviewer = reviewer, .review = review, .document = &reviewer->document};
    if (!reviewer->described || !prepare(&all, &reviewer->scratch)) {
        return;
    }
    for (uint32_t i = 0; i < review->finding_count; i++) {
        link_finding(&all, i);
    }
    for (uint32_t a = 0; a < review->animation_count; a++) {
        for (uint32_t c = 0; c < review->animations[a].channel_count; c++) {
            snw_channel_info *info = &review->animations[a].channels[c];
            for (size_t pass = 0; info->sampler != SINEW_NONE && pass < SNW_CHANNEL_PASSES; pass++) {
                note_worst(&info->worst_finding[pass], all.samplers[a][info->sampler].worst[pass]);
            }
            note_worst(&info->worst_finding[TIMES], worst_in_accessor(&all, info->times.declared.accessor));
            note_worst(&info->worst_finding[VALUES], worst_in_accessor(&all, info->values.declared.accessor));
        }
    }
}
