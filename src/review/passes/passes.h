/* What the passes of one review share, and the passes in the order that they run.
 * A failed allocation sticks to its arena and is seen at the end, so a pass only has to stop. */
#ifndef SNW_PASSES_PASSES_H
#define SNW_PASSES_PASSES_H

#include "io/gltf/read/data.h"
#include "io/text/number.h"
#include "review/passes/profile.h"
#include "review/validate/label.h"

#include <math.h>

typedef struct snw_reviewer {
    sinew_review *review;
    snw_document document;
    snw_arena scratch;
    sinew_load_options loading;
    sinew_asset *asset;      /* NULL until the file is loaded, and if it cannot be. */
    struct snw_stage *stage; /* Poses the asset in world space. NULL without one. */
    snw_map faults;          /* The pointers of the findings that can explain a refusal to load the file. */
    const sinew_review_options *options;
    const char *scene; /* The name or index that was asked for, or NULL. */
    const sinew_profile *const *profiles;
    uint32_t profile_count;
    const sinew_profile *profile;      /* The one being checked. */
    uint32_t unevaluated_clips;        /* Playable ones, past the stage's budget. */
    uint8_t overrides[SNW_RULE_COUNT]; /* snw_override: the profile's, and off for what is ignored. */
    bool described;                    /* The document was read, and the review describes it. */
    uint32_t channel_count;            /* Of all animations, as are those whose motion is evaluated. */
    uint32_t evaluated_count;
    const bool *in_scene;      /* For each node. NULL if the file has no scene. */
    bool *is_joint;            /* For each node. */
    bool *is_weighted;         /* For each node: some vertex is weighted to it, or may be. */
    struct snw_travel *travel; /* See loops.c. */
    sinew_scratch pose_scratch;
    uint32_t *influences; /* For each mesh: the most on one vertex, or SINEW_NONE if that cannot be read. */
} snw_reviewer;

/* findings.c */

/* The review's own formatted text; "" if its arena failed. */
const char *snw_format(snw_reviewer *reviewer, const char *format, ...) SNW_PRINTF(2);

/* Adds a finding whose strings the review owns already. NULL if it is left out, and otherwise valid until the
 * next is added. */
snw_review_finding *snw_add_finding(snw_reviewer *reviewer, snw_rule_id rule, const char *pointer,
                                    const char *message);

/* The same for a channel. `part` follows the channel's pointer, as "/target" does. */
snw_review_finding *snw_add_channel_finding(snw_reviewer *reviewer, snw_rule_id rule, uint32_t animation,
                                            uint32_t channel, const char *part, const char *message);

/* Makes a finding a note, unless a profile sets its severity. `finding` may be NULL, here and below. */
void snw_make_minor(const snw_reviewer *reviewer, snw_review_finding *finding);

void snw_attach(snw_reviewer *reviewer, snw_review_finding *finding, const sinew_measurement *measurements,
                size_t count);
#define SNW_MEASURED(reviewer, finding, ...)                                \
    snw_attach(reviewer, finding, (const sinew_measurement[]){__VA_ARGS__}, \
               sizeof((sinew_measurement[]){__VA_ARGS__}) / sizeof(sinew_measurement))

/* A figure for a message. */
#define SNW_FIGURE(value) (snw_number_rounded(value, 4).text)

snw_label snw_node_label(const snw_reviewer *reviewer, uint32_t node);

/* `the rotation of node 3 "arm"`, or a pointer. */
snw_label snw_target_label(const snw_reviewer *reviewer, const snw_channel *channel);

/* Each adds a sentence to the review. */
void snw_checked(snw_reviewer *reviewer, const char *sentence);
void snw_not_checked(snw_reviewer *reviewer, const char *sentence);

/* describe.c */

void snw_describe_file(snw_reviewer *reviewer);

/* A number for what a channel with a target drives, below snw_slot_count. A node's single weights share one.
 */
size_t snw_slot(const snw_document *document, const snw_channel *channel);
size_t snw_slot_count(const snw_document *document);

/* `text` as an index below `count`, or SINEW_NONE. */
uint32_t snw_parse_index(const char *text, uint32_t count);

/* Flags the ancestors of each flagged node. */
void snw_flag_ancestors(const snw_document *document, bool *flags);

/* Flags the joints of the skins that the nodes flagged in `users` have. */
void snw_flag_joints_of(snw_reviewer *reviewer, const bool *users, bool *flags);

/* load.c: the document's sink, whose `user` is the reviewer. */
void snw_take_finding(void *user, const snw_finding *finding);

/* An animation's source tracks. NULL if it cannot be played, or memory ran out. */
const sinew_clip_desc *snw_reviewed_clip(snw_reviewer *reviewer, uint32_t animation);

/* Writes 12 floats for each node, as rows, at a time of a playable animation. False if memory ran out. */
bool snw_world_matrices(snw_reviewer *reviewer, uint32_t animation, double seconds, float *rows);

/* Makes an animation the stage's current clip. False if it cannot be. */
bool snw_stage_animation(snw_reviewer *reviewer, uint32_t animation);

/* advice.c: "sinew VERB FILE -o OUT" for the reviewed file, where OUT has the ending. */
const char *snw_command(snw_reviewer *reviewer, const char *verb, const char *ending);

/* requirements.c */
void snw_check_requirements(snw_reviewer *reviewer, uint32_t animation, const snw_clip_rule *rule);

/* loops.c: reports each channel that ends away from its start. `travels` is as the profile says. */
void snw_check_loop(snw_reviewer *reviewer, uint32_t animation, snw_answer travels);

/* The passes, in the order of review.c's tables. Each has a file, and needs a described review. */
void snw_review_loading(snw_reviewer *reviewer);
void snw_find_weighted_joints(snw_reviewer *reviewer);
void snw_review_targets(snw_reviewer *reviewer);
void snw_review_motion(snw_reviewer *reviewer);
void snw_choose_animations(snw_reviewer *reviewer);
void snw_review_mistakes(snw_reviewer *reviewer);
void snw_sum_up_clips(snw_reviewer *reviewer);
void snw_review_clip_names(snw_reviewer *reviewer);
void snw_find_missing_channels(snw_reviewer *reviewer);
void snw_write_profile(snw_reviewer *reviewer);
void snw_review_receiver_model(snw_reviewer *reviewer);
void snw_review_receiver_channels(snw_reviewer *reviewer);
void snw_review_receiver_limits(snw_reviewer *reviewer);
void snw_review_receiver_clips(snw_reviewer *reviewer);

/* coverage.c: the file's sentences go before the receiver's, and the exclusions after. */
void snw_state_coverage(snw_reviewer *reviewer);
void snw_state_exclusions(snw_reviewer *reviewer);

/* These run last, and add no finding. */
void snw_link_findings(snw_reviewer *reviewer);
void snw_condense_findings(snw_reviewer *reviewer);
void snw_advise(snw_reviewer *reviewer);
void snw_locate_findings(snw_reviewer *reviewer);
sinew_status snw_store_page_data(snw_reviewer *reviewer, sinew_error *error);

#endif
