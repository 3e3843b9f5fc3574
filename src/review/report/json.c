/* The JSON report, which schemas/review.schema.json describes. What is unknown is null. */
#include "review/report/report.h"

#include <math.h>

static void emit_answer(snw_emitter *json, const char *key, snw_answer answer) {
    if (answer == SNW_UNKNOWN) {
        snw_emit_null(json, key);
    } else {
        snw_emit_bool(json, key, answer == SNW_YES);
    }
}

static void emit_count(snw_emitter *json, const char *key, uint64_t count, bool known) {
    if (known && count <= INT64_MAX) {
        snw_emit_integer(json, key, (int64_t)count);
    } else {
        snw_emit_null(json, key);
    }
}

static void emit_accessor(snw_emitter *json, const snw_accessor_info *info, const char *count_key) {
    const bool known = info->accessor != SINEW_NONE;
    snw_emit_index(json, "accessor", info->accessor);
    snw_emit_string(json, "type", info->type);
    snw_emit_index(json, "component_type", info->component_type ? info->component_type : SINEW_NONE);
    emit_count(json, count_key, info->count, known);
    snw_emit_bool(json, "normalized", info->normalized);
    snw_emit_bool(json, "sparse", info->sparse);
    snw_emit_bool(json, "has_data", info->has_data);
    snw_emit_index(json, "buffer_view", info->buffer_view);
    emit_count(json, "byte_offset", info->byte_offset, known);
}

static void end_pass(snw_emitter *json, const snw_channel_info *channel, snw_pass pass) {
    snw_emit_index(json, "finding", channel->worst_finding[pass - SNW_PASS_TIMES]);
    snw_emit_end(json);
}

static void emit_channel(snw_emitter *json, const snw_channel_info *channel, uint32_t index) {
    snw_emit_object(json, NULL);
    snw_emit_index(json, "channel", index);
    snw_emit_index(json, "sampler", channel->sampler);

    const snw_times_info *times = &channel->times;
    snw_emit_object(json, "times");
    emit_accessor(json, &times->declared, "keys");
    snw_emit_float(json, "declared_min", times->declared_min);
    snw_emit_float(json, "declared_max", times->declared_max);
    snw_emit_float(json, "first", times->first);
    snw_emit_float(json, "last", times->last);
    emit_answer(json, "rising", isnan(times->first) ? SNW_UNKNOWN : times->rising ? SNW_YES : SNW_NO);
    end_pass(json, channel, SNW_PASS_TIMES);

    const snw_values_info *values = &channel->values;
    snw_emit_object(json, "values");
    emit_accessor(json, &values->declared, "count");
    emit_count(json, "expected_count", values->expected_count, values->expected_count > 0);
    snw_emit_index(json, "morph_targets", values->morph_targets ? values->morph_targets : SINEW_NONE);
    end_pass(json, channel, SNW_PASS_VALUES);

    snw_emit_object(json, "interpolation");
    snw_emit_string(json, "declared", channel->interpolation.declared);
    snw_emit_string(json, "effective", channel->interpolation.effective);
    end_pass(json, channel, SNW_PASS_INTERPOLATION);

    const snw_target_info *target = &channel->target;
    snw_emit_object(json, "target");
    snw_emit_index(json, "node", target->node);
    snw_emit_string(json, "name", target->name);
    snw_emit_string(json, "path", target->path);
    snw_emit_string(json, "pointer", target->pointer);
    emit_answer(json, "exists", target->exists);
    emit_answer(json, "in_scene", target->in_scene);
    emit_answer(json, "driven_once", target->driven_once);
    emit_answer(json, "has_effect", target->has_effect);
    end_pass(json, channel, SNW_PASS_TARGET);

    snw_emit_object(json, "evaluated");
    emit_answer(json, "moves", channel->motion.moves);
    snw_emit_double(json, "travel", channel->motion.travel);
    snw_emit_double(json, "turn", channel->motion.rotation_degrees);
    snw_emit_double(json, "overshoot", channel->motion.overshoot);
    snw_emit_double(json, "seam", channel->motion.seam);
    snw_emit_end(json);
    snw_emit_end(json);
}

static void emit_animation(snw_emitter *json, const sinew_review *review, uint32_t index) {
    const snw_animation_info *animation = &review->animations[index];
    snw_emit_object(json, NULL);
    snw_emit_index(json, "animation", index);
    snw_emit_string(json, "name", animation->name);
    snw_emit_clip_summary(json, review, index);
    snw_emit_float(json, "first", animation->first);
    snw_emit_float(json, "last", animation->last);
    snw_emit_bool(json, "available", animation->playable);
    snw_emit_array(json, "channels");
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        emit_channel(json, &animation->channels[i], i);
    }
    snw_emit_end(json);
    snw_emit_end(json);
}

void snw_emit_measured(snw_emitter *json, const sinew_finding *finding) {
    snw_emit_object(json, "measured");
    for (uint32_t i = 0; i < finding->measurement_count; i++) {
        snw_emit_double(json, finding->measurements[i].name, finding->measurements[i].value);
    }
    snw_emit_end(json);
}

void snw_emit_consequence(snw_emitter *json, const sinew_finding *finding) {
    snw_emit_bool(json, "invalid", finding->invalid);
    snw_emit_bool(json, "affects_playback", finding->affects_playback);
    snw_emit_string(json, "command", finding->command);
    snw_emit_array(json, "pointers");
    for (uint32_t i = 0; i < finding->pointer_count; i++) {
        snw_emit_string(json, NULL, finding->pointers[i]);
    }
    snw_emit_end(json);
}

static void emit_finding(snw_emitter *json, const sinew_review *review, const snw_review_finding *finding) {
    const sinew_finding *shown = &finding->shown;
    snw_emit_object(json, NULL);
    snw_emit_string(json, "code", shown->code);
    snw_emit_string(json, "severity", sinew_severity_name(shown->severity));
    snw_emit_string(json, "pass", shown->pass);
    snw_emit_string(json, "pointer", shown->pointer);
    snw_emit_string(json, "message", shown->message);
    snw_emit_string(json, "fix", finding->shown.fix);
    snw_emit_index(json, "animation", shown->animation);
    snw_emit_string(json, "animation_name", snw_reviewed_animation_name(review, shown->animation));
    snw_emit_index(json, "channel", shown->channel);
    snw_emit_index(json, "node", shown->node);
    snw_emit_string(json, "name", snw_reviewed_node_name(review, shown->node));
    snw_emit_string(json, "profile", shown->profile);
    snw_emit_bool(json, "known", shown->known);
    snw_emit_consequence(json, shown);
    snw_emit_measured(json, shown);
    snw_emit_end(json);
}

static void emit_sentences(snw_emitter *json, const char *key, const snw_strings *sentences) {
    snw_emit_array(json, key);
    for (size_t i = 0; i < sentences->count; i++) {
        snw_emit_string(json, NULL, sentences->items[i]);
    }
    snw_emit_end(json);
}

void snw_emit_coverage(snw_emitter *json, const sinew_review *review) {
    emit_sentences(json, "checked", &review->checked);
    emit_sentences(json, "not_checked", &review->not_checked);
}

static void emit_file(snw_emitter *json, const snw_report_job *job, const sinew_review *review) {
    snw_emit_object(json, NULL);
    snw_emit_string(json, "path", review->path);
    snw_emit_string(json, "sha256", *review->sha256 ? review->sha256 : NULL);
    emit_count(json, "bytes", review->size, *review->sha256);
    snw_emit_bool(json, "failed", snw_review_fails(job, review));
    snw_emit_string(json, "generator", review->generator);
    snw_emit_index(json, "scene", review->scene);
    snw_emit_string(json, "scene_name", review->scene_name);
    snw_emit_string(json, "profile", review->profile_name);
    snw_emit_string(json, "profile_source", review->profile_source);
    snw_emit_integer(json, "nodes", review->node_count);
    snw_emit_integer(json, "meshes", review->mesh_count);
    snw_emit_integer(json, "skins", review->skin_count);
    snw_emit_model_summary(json, review);
    snw_emit_array(json, "findings");
    for (size_t i = 0; i < review->finding_count; i++) {
        emit_finding(json, review, &review->findings[i]);
    }
    snw_emit_end(json);
    snw_emit_array(json, "animations");
    for (uint32_t i = 0; i < review->animation_count; i++) {
        if (!review->animations[i].is_left_out) {
            emit_animation(json, review, i);
        }
    }
    snw_emit_end(json);
    snw_emit_coverage(json, review);
    snw_emit_end(json);
}

void snw_write_json_report(const snw_report_job *job) {
    snw_emitter json = snw_emitter_make(job->out, 6);
    snw_emit_object(&json, NULL);
    snw_emit_integer(&json, "version", 1);
    snw_emit_string(&json, "sinew", sinew_version());
    snw_emit_string(&json, "fail_on", sinew_severity_name(job->options.fail_on));
    snw_emit_bool(&json, "failed", snw_failing_reviews(job) > 0);
    snw_emit_array(&json, "files");
    for (size_t i = 0; i < job->count; i++) {
        emit_file(&json, job, job->reviews[i]);
    }
    snw_emit_end(&json);
    snw_emit_end(&json);
}
