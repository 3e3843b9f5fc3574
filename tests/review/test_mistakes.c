/* Plants each probable mistake at random in the sample models, and checks what is no mistake. */
#include "arm/arm.h"
#include "figure/figure.h"
#include "planted.h"
#include "runtime/math/quaternion.h"

enum {
    ROUNDS = 16
};

static const char *const limbs[] = {"LeftArm", "RightArm", "LeftThigh", "RightThigh", "Spine", "LeftForearm"};

static kit_channel *end_of(delivery made) {
    return made.model->channels + made.model->channel_count;
}

static const sinew_finding *expect(delivery made, const char *code) {
    return expect_only(review_delivery(made, NULL, NULL), code);
}

static delivery walk(const char *name, sinew_interpolation mode) {
    return deliver(figure_create(), "Walk", name, 30, mode, 1);
}

/* A third of the time the arm, whose machine parts are no figure. */
static delivery any_delivery(const char *name) {
    return random_index(3) ? random_delivery(name)
                           : deliver(arm_create(), "Pick", name, 30, (sinew_interpolation)random_index(3), 1);
}

static void rotate_key(const kit_channel *channel, uint32_t key, double degrees) {
    float *value = key_value(channel, key);
    const snw_quat extra = snw_quat_from_axis_angle((snw_vec3){1, 0, 0}, degrees * SNW_PI / 180);
    snw_quat_store_floats(snw_quat_product(SNW_QUAT(value), extra), value);
}

static void retime(delivery made, double factor, double offset) {
    for (kit_channel *channel = made.model->channels; channel < end_of(made); channel++) {
        for (uint32_t key = 0; key < channel->key_count; key++) {
            channel->times[key] = (float)(channel->times[key] * factor + offset);
            float *value = key_value(channel, key);
            for (size_t c = 0; made.mode == SINEW_INTERPOLATION_CUBICSPLINE && c < channel->target.width;
                 c++) {
                *(value - channel->target.width + c) /= (float)factor;
                value[channel->target.width + c] /= (float)factor;
            }
        }
    }
}

static void drop_last_keys(delivery made, uint32_t count) {
    for (kit_channel *channel = made.model->channels; channel < end_of(made); channel++) {
        channel->value_count -= channel->value_count / channel->key_count * count;
        channel->key_count -= count;
    }
}

static void the_samples_have_no_mistake(void) {
    seed_deliveries(1);
    for (int round = 0; round < 2 * ROUNDS; round++) {
        expect(any_delivery(round % 2 ? "Walk_Loop" : "Take 1"), NULL);
    }
}

static void a_late_start(void) {
    seed_deliveries(2);
    for (int round = 0; round < ROUNDS; round++) {
        const delivery made = any_delivery("RunCycle");
        const double offset = round % 2 ? 1 / made.rate : random_from(0.2, 20);
        retime(made, 1, offset);
        CHECK_NEAR(snw_measurement(expect(made, "CLIP_STARTS_LATE"), "time"), offset, 1e-5);
    }
    const delivery once = walk("Step", SINEW_INTERPOLATION_LINEAR);
    drop_last_keys(once, 9);
    retime(once, 1, 1.0 / 30);
    CHECK_EQUAL(finding_of(review_delivery(once, NULL, NULL), "CLIP_STARTS_LATE")->severity,
                SINEW_SEVERITY_INFO);
}

static void clips_along_one_timeline_are_not_late(void) {
    const delivery made = walk("First", SINEW_INTERPOLATION_LINEAR);
    kit_begin_animation(made.model, "Second");
    kit_channel *last = &made.model->channels[made.model->channel_count - 1];
    last->animation = 1;
    for (uint32_t key = 0; key < last->key_count; key++) {
        last->times[key] += 3;
    }
    expect(made, NULL);
}

static void an_open_loop(void) {
    seed_deliveries(3);
    for (int round = 0; round < ROUNDS; round++) {
        const delivery made = random_delivery(round % 2 ? "walk loop" : "Take 1");
        drop_last_keys(made, 1);
        const sinew_finding *finding = expect(made, "LOOP_PROBABLY_OPEN");
        CHECK_NEAR(snw_measurement(finding, "time"), (made.key_count - 2) / made.rate, 1e-5);
        CHECK(strstr(finding->message, "lacks its last frame"));
    }
    static const char *const names[] = {"Walk_Loop", "walkcycle", "Bicycle", "Loop_Start", "Walk"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const delivery made = walk(names[i], SINEW_INTERPOLATION_LINEAR);
        drop_last_keys(made, 8);
        expect(made, i < 2 ? "LOOP_PROBABLY_OPEN" : NULL);
    }
}

static void a_rotation_spike(void) {
    seed_deliveries(4);
    for (int round = 0; round < 2 * ROUNDS; round++) {
        const delivery made = random_delivery("Take 1");
        const kit_channel *channel =
            channel_of(&made, limbs[random_index(COUNT_OF(limbs))], SINEW_PATH_ROTATION);
        const uint32_t node = channel->target.node, length = 1 + random_index(2);
        const uint32_t key = length == 1 && round % 4 == 0 ? random_index(2) * (made.key_count - 1)
                                                           : 1 + random_index(made.key_count - 3);
        const double degrees = random_from(100, 140);
        for (uint32_t i = 0; i < length; i++) {
            rotate_key(channel, key + i, degrees);
        }
        const sinew_finding *finding = expect(made, "MOTION_SPIKE");
        CHECK_EQUAL(finding->node, node);
        CHECK_RANGE(snw_measurement(finding, "time") * made.rate, key - 0.01, key + length - 0.99);
    }
}

static void a_translation_spike(void) {
    seed_deliveries(5);
    for (int round = 0; round < ROUNDS; round++) {
        const delivery made =
            round % 4 ? random_delivery("Take 1")
                      : deliver(arm_create(), "Pick", "Pick", 30, (sinew_interpolation)random_index(3), 1);
        const uint32_t key = 1 + random_index(made.key_count - 2), axis = random_index(3);
        const double offset = made.scale * pow(10, round % 2 ? random_from(0, 0.5) : random_from(1, 19));
        key_value(channel_of(&made, round % 4 ? "Hips" : "Part", SINEW_PATH_TRANSLATION), key)[axis] +=
            (float)offset;
        const sinew_finding *finding = expect(made, "MOTION_SPIKE");
        CHECK_NEAR(snw_measurement(finding, "distance") / offset, 1, 0.02);
        CHECK_NEAR(snw_measurement(finding, "time"), key / made.rate, 1e-5);
    }
}

static void a_cut_a_punch_a_step_and_a_blink_are_no_spikes(void) {
    const delivery cut = walk("Cut", SINEW_INTERPOLATION_LINEAR),
                   punch = walk("Punch", SINEW_INTERPOLATION_LINEAR);
    for (uint32_t key = 10; key < cut.key_count; key++) {
        key_value(channel_of(&cut, "Hips", SINEW_PATH_TRANSLATION), key)[0] += 5;
        rotate_key(channel_of(&punch, limbs[0], SINEW_PATH_ROTATION), key, 90 * pow(0.6, key - 10));
    }
    expect(cut, NULL);
    expect(punch, NULL);
    const float *times = FLOATS(0, 1, 1.03F, 1.06F, 2);
    const delivery step = walk("Step", SINEW_INTERPOLATION_LINEAR),
                   blink = walk("Blink", SINEW_INTERPOLATION_LINEAR);
    const uint32_t limb = node_named(step.model, limbs[0]);
    kit_begin_animation(step.model, "Flick");
    kit_add_channel(step.model, (kit_target){limb, SINEW_PATH_ROTATION, 4, NULL}, SINEW_INTERPOLATION_STEP, 5,
                    times, FLOATS(0, 0, 0, 1, 0, 0, 0, 1, 0.6F, 0, 0, 0.8F, 0, 0, 0, 1, 0, 0, 0, 1));
    kit_add_channel(blink.model, (kit_target){limb, SINEW_PATH_SCALE, 3, NULL}, SINEW_INTERPOLATION_LINEAR, 5,
                    times, FLOATS(1, 1, 1, 1, 1, 1, 1, 0.1F, 1, 1, 1, 1, 1, 1, 1));
    expect(step, NULL);
    expect(blink, NULL);
}

static void a_clip_without_motion(void) {
    seed_deliveries(6);
    for (int round = 0; round < ROUNDS; round++) {
        const delivery made = random_delivery(round % 4 == 1 ? "T-Pose" : "Wave");
        for (kit_channel *channel = made.model->channels; channel < end_of(made); channel++) {
            const kit_node *node = &made.model->nodes[channel->target.node];
            const float *rest =
                channel->target.path == SINEW_PATH_ROTATION ? node->rotation.raw : node->translation.raw;
            memset(channel->values, 0, channel->value_count * sizeof(float));
            for (uint32_t key = 0; key < channel->key_count; key++) {
                memcpy(key_value(channel, key), rest, channel->target.width * sizeof(float));
                key_value(channel, key)[0] +=
                    round % 4 == 2 && channel->target.width == 3 ? (float)made.scale / 10 : 0;
            }
        }
        /* A pose that is held away from rest is no mistake. */
        const sinew_review *review = review_delivery(made, NULL, NULL);
        expect_only(review, round % 4 == 1 || round % 4 == 2 ? NULL : "CLIP_WITHOUT_MOTION");
        CHECK_EQUAL(finding_of(review, "CLIP_WITHOUT_MOTION") != NULL, round % 4 != 2);
    }
}

static void a_duplicate(void) {
    seed_deliveries(7);
    for (int round = 0; round < ROUNDS; round++) {
        const delivery made = any_delivery("Walk");
        copy_clip(&made, "Wave");
        for (kit_channel *channel = made.model->channels; channel < end_of(made); channel++) {
            for (uint32_t i = 0; channel->animation && channel->target.width == 4 && i < channel->value_count;
                 i++) {
                channel->values[i] = -channel->values[i];
            }
        }
        kit_channel *changed = &made.model->channels[made.model->channel_count - 1];
        while (changed->target.path != SINEW_PATH_ROTATION) {
            changed--;
        }
        rotate_key(changed, 1 + random_index(made.key_count - 2), round % 2 ? 0 : 0.5);
        const sinew_finding *finding = expect(made, round % 2 ? "CLIP_DUPLICATED" : NULL);
        CHECK(!finding || (finding->animation == 1 && strstr(finding->message, "\"Walk\"")));
    }
}

static void times_in_other_units(void) {
    seed_deliveries(8);
    for (int round = 0; round < ROUNDS; round++) {
        const delivery made = any_delivery("Walk_Loop");
        retime(made, round % 2 ? 1000 : made.rate, round % 4 == 2);
        const sinew_finding *finding = expect(made, "TIMES_PROBABLY_NOT_SECONDS");
        CHECK(strstr(finding->message, round % 2 ? "milliseconds" : "frame numbers"));
        CHECK_EQUAL(strstr(finding->fix, "--fps") != NULL, round % 2 == 0);
    }
    const delivery clock = walk("Walk", SINEW_INTERPOLATION_LINEAR);
    float times[61], rotations[61][4];
    for (int second = 0; second <= 60; second++) {
        times[second] = (float)second;
        snw_quat_store_floats(snw_quat_from_axis_angle((snw_vec3){0, 0, 1}, second * SNW_PI / 30),
                              rotations[second]);
    }
    kit_begin_animation(clock.model, "Second hand");
    kit_add_channel(clock.model,
                    (kit_target){node_named(clock.model, limbs[0]), SINEW_PATH_ROTATION, 4, NULL},
                    SINEW_INTERPOLATION_STEP, 61, times, rotations[0]);
    expect(clock, NULL);
}

static void keys_in_other_units(void) {
    static const double ratios[] = {100, 1000, 1 / 0.0254, 0.01, 0.001, 0.0254};
    seed_deliveries(9);
    for (size_t round = 0; round < 3 * COUNT_OF(ratios); round++) {
        const delivery made = random_delivery("Walk_Loop");
        const double ratio = ratios[round % COUNT_OF(ratios)];
        for (kit_channel *channel = made.model->channels; channel < end_of(made); channel++) {
            for (uint32_t i = 0; channel->target.path == SINEW_PATH_TRANSLATION && i < channel->value_count;
                 i++) {
                channel->values[i] *= (float)ratio;
            }
        }
        CHECK_NEAR(snw_measurement(expect(made, "KEYS_PROBABLY_IN_OTHER_UNITS"), "ratio") / ratio, 1, 1e-9);
    }
}

static void a_scale_of_zero(void) {
    seed_deliveries(10);
    for (int round = 0; round < ROUNDS; round++) {
        const delivery made = random_delivery("Take 1");
        const char *limb = limbs[random_index(COUNT_OF(limbs))];
        const uint32_t node = node_named(made.model, limb);
        if (round % 2) {
            kit_begin_animation(made.model, "Appear");
            kit_add_channel(made.model, (kit_target){node, SINEW_PATH_SCALE, 3, NULL},
                            SINEW_INTERPOLATION_LINEAR, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 1, 1, 1));
        }
        const sinew_finding *finding =
            expect_only(review_delivery(made, NULL, limb), round % 2 ? NULL : "TARGET_SCALED_TO_ZERO");
        CHECK(!finding || (finding->node == node && !finding->command));
    }
}

int main(void) {
    const test_case tests[] = {TEST(the_samples_have_no_mistake),
                               TEST(a_late_start),
                               TEST(clips_along_one_timeline_are_not_late),
                               TEST(an_open_loop),
                               TEST(a_rotation_spike),
                               TEST(a_translation_spike),
                               TEST(a_cut_a_punch_a_step_and_a_blink_are_no_spikes),
                               TEST(a_clip_without_motion),
                               TEST(a_duplicate),
                               TEST(times_in_other_units),
                               TEST(keys_in_other_units),
                               TEST(a_scale_of_zero)};
    const int failed = run_tests_once(tests, COUNT_OF(tests));
    forget_delivery();
    return failed;
}
