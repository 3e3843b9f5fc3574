/* What a review found. The passes fill this in and the report writers read it; it does not need the document.
 * An index that is unknown is SINEW_NONE, a number NaN, and a string NULL. */
#ifndef SNW_PASSES_REVIEW_H
#define SNW_PASSES_REVIEW_H

#include "io/text/text.h"
#include "review/passes/rules.h"
#include "runtime/base/arena.h"

/* An accessor as it is declared. */
typedef struct snw_accessor_info {
    uint32_t accessor;
    const char *type;
    uint32_t component_type;
    bool normalized, sparse;
    bool has_data; /* It has a buffer view or sparse entries. */
    uint64_t count;
    uint32_t buffer_view;
    uint64_t byte_offset;
} snw_accessor_info;

typedef struct snw_times_info {
    snw_accessor_info declared;
    float declared_min, declared_max;
    float first, last; /* Of the decoded data. */
    bool rising;
} snw_times_info;

typedef struct snw_values_info {
    snw_accessor_info declared;
    uint64_t expected_count; /* From the keys, the mode and the target. 0: unknown. */
    uint32_t morph_targets;  /* For a weights channel. */
} snw_values_info;

typedef struct snw_interpolation_info {
    const char *declared; /* NULL if there is none; otherwise as written, even if it is no string. */
    const char *effective;
} snw_interpolation_info;

typedef enum snw_answer {
    SNW_UNKNOWN, /* Or it does not apply, as a material is in no scene. */
    SNW_NO,
    SNW_YES
} snw_answer;

typedef struct snw_target_info {
    uint32_t node;
    const char *name;
    const char *path; /* As declared. */
    const char *pointer;
    snw_answer exists, in_scene, driven_once, has_effect;
} snw_target_info;

/* Evaluated from the file, along the curve and in the node's parent's space. */
typedef struct snw_motion_info {
    snw_answer moves;
    double travel;           /* A translation's path length. */
    double rotation_degrees; /* A rotation's, summed. */
    double overshoot; /* How far a cubic passes beyond the range of its keys, in the channel's units. */
    double seam;      /* From the last value to the first; degrees for a rotation. */
} snw_motion_info;

/* Where a valid channel's keys are among the review's `floats`. */
typedef struct snw_plot_keys {
    uint32_t times, values;
    uint32_t keys, width; /* 0 if nothing is stored. */
    bool is_rotation;
} snw_plot_keys;

/* How the receiver plays a CUBICSPLINE, if that is as lines that were measured. */
typedef struct snw_resampling_info {
    bool measured;
    double rate;                /* 0: between the keys of this channel and of those in `other_channels`. */
    uint32_t other_channels[3]; /* The other channels of its node's transform. */
    uint32_t other_channel_count;
    double error, time; /* The worst gap. */
} snw_resampling_info;

/* The first four passes, in the order of snw_pass from SNW_PASS_TIMES. */
enum {
    SNW_CHANNEL_PASSES = 4
};

typedef struct snw_channel_info {
    uint32_t sampler;
    snw_times_info times;
    snw_values_info values;
    snw_interpolation_info interpolation;
    snw_target_info target;
    snw_motion_info motion;
    snw_plot_keys plot;
    snw_resampling_info resampling;
    /* A finding that bears on the channel in each pass, the worst first; its sampler's and accessors' too. */
    uint32_t worst_finding[SNW_CHANNEL_PASSES];
} snw_channel_info;

/* A box in world space. */
typedef struct snw_extent {
    bool is_known;
    double low[3], high[3], sides[3];
    int longest;
} snw_extent;

/* Evaluated from the file, in world space. */
typedef struct snw_clip_summary {
    bool is_known;
    bool closes, in_place;
    double length, key_rate;
    double gap; /* From the last pose to the first, apart from travel. */
    uint32_t root;
    double travel[3], turn, speed; /* The root's. The turn is in degrees about Y. */
    snw_extent box;
} snw_clip_summary;

typedef struct snw_animation_info {
    const char *name;  /* "" if it has none. */
    float first, last; /* The span of its keys. */
    bool playable;     /* sinew's importer makes a clip of it. */
    bool is_left_out;  /* Other animations were asked for. */
    snw_clip_summary summary;
    snw_channel_info *channels;
    uint32_t channel_count;
} snw_animation_info;

/* Lines and columns count from 1, in Unicode code points; `end_column` is past the last. Zero if unknown. */
typedef struct snw_text_span {
    uint32_t line, column, end_line, end_column;
} snw_text_span;

typedef struct snw_finding_place {
    uint32_t animation, node;
} snw_finding_place;

typedef struct snw_review_finding {
    sinew_finding shown;
    snw_rule_id rule;
    snw_effect effect;               /* On loading. */
    const snw_finding_place *places; /* One for each of its pointers. */
    bool is_minor;                   /* This case of its rule does no harm. */
    bool needs_frame_rate;           /* Its repair does. */
    snw_text_span span; /* Of the value that its pointer names in a .gltf, or of the nearest around it. */
} snw_review_finding;

typedef struct snw_strings {
    const char **items;
    size_t count, capacity;
} snw_strings;

struct sinew_review {
    snw_arena arena;
    const char *path;
    char sha256[65];
    uint64_t size;
    uint32_t json_chunk_size; /* Of a GLB that was read. */
    bool was_read;            /* If not, its counts of zero say nothing of the file. */
    const char *generator;
    uint32_t scene;
    const char *scene_name;
    const char *profile_name, *profile_source; /* NULL without a profile. */
    uint32_t node_count, mesh_count, skin_count, animation_count;
    snw_extent box; /* Around the model at rest. */
    bool has_baseline;
    const char *written_profile;
    const char **node_names; /* "" for a node that has none. */
    snw_animation_info *animations;
    snw_review_finding *findings; /* By severity, and then in a stable order. */
    size_t finding_count, finding_capacity;
    snw_strings checked, not_checked;
    snw_text floats, pack; /* With `keep_motion`. The review frees them. */
    const char *no_pack;   /* Why the pack is empty. */
};

/* One of a finding's numbers, or 0 if it lacks that. */
double snw_measurement(const sinew_finding *finding, const char *name);

/* Whether the rule's findings are one for each cause, with all of its places. */
bool snw_rule_names_cause(snw_rule_id rule);

#endif
