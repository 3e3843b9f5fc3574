/* Runs the repairs in passes. A pass that changes something writes the file to memory and the next loads
 * that, so each works from what the review would find at that point. */
#include "offline/measure/pairing.h"
#include "review/repair/repairs.h"
#include "review/validate/check.h"

enum {
    MOST_SPIKE_PASSES = 4 /* A large spike can hide a smaller one. */
};

typedef struct fixer {
    snw_editor editor;
    snw_arena arena;
    sinew_source input;   /* The caller's. */
    sinew_source current; /* That, or the last pass's result. */
    sinew_load_options input_options, result_options;
    snw_text file;
    snw_faults faults;
    size_t fault_capacity;
    bool *named;      /* For each repair. */
    uint32_t *counts; /* Of the faults that each has repaired. */
    sinew_error *error;
} fixer;

static void take_finding(void *user, const snw_finding *finding) {
    fixer *f = user;
    snw_fault fault = {0};
    fault.repair = snw_find_repair(finding->rule, finding->pointer, fault.at);
    snw_fault *items = fault.repair ? snw_arena_grow(&f->arena, f->faults.items, f->faults.count,
                                                     &f->fault_capacity, sizeof fault)
                                    : NULL;
    if (items) {
        fault.pointer = snw_arena_string(&f->arena, finding->pointer);
        items[f->faults.count++] = fault;
        f->faults.items = items;
    }
}

/* The review's own checks, on a document of their own. */
static sinew_status find_faults(fixer *f) {
    const sinew_source *source = &f->current;
    snw_document document;
    snw_document_init(&document, &f->editor.loaded.options, (snw_sink){take_finding, f});
    f->faults.count = 0;
    sinew_status status = source->path ? snw_document_read_file(&document, source->path, f->error)
                                       : snw_document_read(&document, source->data, source->size, f->error);
    if (status == SINEW_OK) {
        snw_check_all(&document);
        status = snw_document_status(&document, f->error);
    }
    snw_document_free(&document);
    return status == SINEW_OK ? snw_arena_status(&f->arena, f->error) : status;
}

/* Makes a pass's result the current file, which takes `written` whatever the status. */
static sinew_status go_on_from(fixer *f, sinew_status status, snw_text *written) {
    snw_editor_close(&f->editor);
    snw_text_free(&f->file);
    f->file = *written;
    f->current = (sinew_source){.data = f->file.bytes, .size = f->file.size, .load = &f->result_options};
    return status == SINEW_OK ? snw_editor_open(&f->editor, &f->current) : status;
}

static sinew_status write_clips(fixer *f) {
    snw_text written = snw_text_make(&f->arena.allocator);
    return go_on_from(f, snw_editor_write(&f->editor, &written), &written);
}

static bool any_repaired(const fixer *f) {
    for (size_t i = 0; i < f->faults.count; i++) {
        if (f->faults.items[i].is_repaired) {
            return true;
        }
    }
    return false;
}

/* Any writing mends the container. */
static void count_repairs(const fixer *f) {
    for (size_t i = 0; i < f->faults.count; i++) {
        const snw_fault *fault = &f->faults.items[i];
        f->counts[fault->repair - snw_repairs] +=
            fault->is_repaired || fault->repair->action == SNW_REPAIR_CONTAINER;
    }
}

/* At rest, and in each animation. The default repairs keep the list of animations as it is. */
static sinew_status distance_between(snw_editor *before, const snw_editor *after, double *farthest) {
    static const sinew_clip_desc rest = {0};
    uint32_t *partners[2];
    snw_comparison *comparison = NULL;
    SNW_TRY(snw_pair_targets((const snw_model *[]){&before->model, &after->model}, before->arena, partners,
                             before->error));
    SNW_TRY(snw_comparison_create(&before->model, &after->model, partners[0], before->arena, &comparison,
                                  before->error));
    SNW_TRY(snw_measure_change(comparison, &rest, &rest, farthest, before->error));
    for (size_t i = 0; i < before->clip_count && i < after->clip_count; i++) {
        double distance = 0;
        SNW_TRY(snw_measure_change(comparison, &before->clips[i].clip, &after->clips[i].clip, &distance,
                                   before->error));
        *farthest = fmax(*farthest, distance);
    }
    return SINEW_OK;
}

static sinew_status tell_of_default_repairs(fixer *f) {
    snw_account *account = f->editor.account;
    for (size_t i = 0; i < snw_repair_count; i++) {
        if (f->counts[i]) {
            snw_account_add(account, snw_repairs[i].code, NAN, f->counts[i] > 1 ? "%s, in %u places" : "%s",
                            snw_repairs[i].done, f->counts[i]);
        }
    }
    if (!account->edit.change_count) {
        return SINEW_OK;
    }
    snw_editor input = {.glb = true, .error = f->error};
    double distance = 0;
    sinew_status status = snw_editor_open(&input, &f->input);
    status = status == SINEW_OK ? distance_between(&input, &f->editor, &distance) : status;
    snw_editor_close(&input);
    snw_account_add(account, NULL, distance, "Compared those repairs with the input");
    return status;
}

static sinew_status make_default_repairs(fixer *f) {
    SNW_TRY(find_faults(f));
    snw_repair_channels(&f->editor, f->faults);
    if (any_repaired(f)) {
        count_repairs(f);
        SNW_TRY(write_clips(f));
        SNW_TRY(find_faults(f));
    }
    snw_text written = snw_text_make(&f->arena.allocator);
    SNW_TRY(go_on_from(f, snw_repair_document(&f->editor, f->faults, &written), &written));
    count_repairs(f);
    return tell_of_default_repairs(f);
}

static sinew_status make_named_repairs(fixer *f, double fps) {
    for (const snw_repair *repair = snw_repairs; repair < snw_repairs + snw_repair_count; repair++) {
        bool changed = f->named[repair - snw_repairs] && !snw_is_default_repair(repair);
        for (int pass = 0; changed && pass < (repair->rule == SNW_MOTION_SPIKE ? MOST_SPIKE_PASSES : 1);
             pass++) {
            SNW_TRY(snw_repair_mistakes(&f->editor, repair, fps, &changed));
            SNW_TRY(changed ? write_clips(f) : SINEW_OK);
        }
    }
    return SINEW_OK;
}

/* The first of a code's repairs, or NULL. */
static const snw_repair *repair_of(const char *code) {
    for (size_t i = 0; i < snw_repair_count; i++) {
        if (strcmp(snw_repairs[i].code, code) == 0) {
            return &snw_repairs[i];
        }
    }
    return NULL;
}

static sinew_status list_remaining(fixer *f) {
    snw_account *account = f->editor.account;
    sinew_review *review = NULL;
    SNW_TRY(sinew_review_load(f->file.bytes, f->file.size,
                              &(sinew_review_options){.load = &f->result_options}, &review, f->error));
    sinew_remaining *list = SNW_NEW(&account->arena, sinew_remaining, SNW_RULE_COUNT);
    uint32_t count = 0;
    for (uint32_t i = 0; list && i < sinew_review_finding_count(review, SINEW_SEVERITY_WARNING); i++) {
        const sinew_finding *finding = sinew_review_finding(review, i);
        uint32_t at = 0;
        while (at < count && strcmp(list[at].code, finding->code) != 0) {
            at++;
        }
        if (at == count) {
            const snw_repair *repair = repair_of(finding->code);
            list[count++] = (sinew_remaining){
                snw_arena_string(&account->arena, finding->code), finding->severity, 0, repair != NULL,
                repair && !snw_is_default_repair(repair) && !f->named[repair - snw_repairs]};
        }
        list[at].count++;
        if (!list[at].code) {
            break;
        }
    }
    account->edit.remaining = list;
    account->edit.remaining_count = count;
    sinew_review_destroy(review);
    return SINEW_OK;
}

static sinew_status read_options(fixer *f, const sinew_fix_options *options) {
    SNW_REQUIRE_ARRAY(options->codes, options->code_count, f->error);
    if (!isfinite(options->fps) || options->fps < 0) {
        return SNW_FAIL(f->error, SINEW_ERROR_ARGUMENT, "the frame rate must be finite and not negative");
    }
    f->named = SNW_NEW(&f->arena, bool, snw_repair_count);
    f->counts = SNW_NEW(&f->arena, uint32_t, snw_repair_count);
    if (!f->named || !f->counts) {
        return snw_arena_failure(&f->arena, f->error);
    }
    for (uint32_t i = 0; i < options->code_count; i++) {
        sinew_rule rule;
        SNW_TRY(sinew_rule_find(options->codes[i], &rule, f->error));
        const snw_repair *repair = repair_of(rule.code);
        if (repair) {
            f->named[repair - snw_repairs] = true;
        }
    }
    return SINEW_OK;
}

static sinew_status run(fixer *f, const sinew_source *source, const sinew_fix_options *options) {
    SNW_TRY(read_options(f, options));
    /* Loading would warn of the faults that are about to be repaired. Writing may warn of an image. */
    f->input_options = source->load ? *source->load : (sinew_load_options){0};
    f->input_options.warn = NULL;
    f->input = *source;
    f->input.load = &f->input_options;
    f->current = f->input;
    SNW_TRY(snw_editor_open(&f->editor, &f->current));
    f->editor.loaded.options.warn = source->load ? source->load->warn : NULL;
    SNW_TRY(make_default_repairs(f));
    SNW_TRY(make_named_repairs(f, options->fps));
    return list_remaining(f);
}

sinew_status sinew_edit_fix(const sinew_source *source, const sinew_fix_options *options, sinew_writer writer,
                            sinew_edit **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    const sinew_fix_options given = options ? *options : (sinew_fix_options){0};
    fixer f = {.editor = {.glb = !given.json, .error = error}, .error = error};
    SNW_TRY(snw_account_create(source, writer, &f.editor.account, error));
    f.result_options = snw_result_options(source);
    f.arena = snw_arena_make(f.result_options.allocator);
    f.file = snw_text_make(f.result_options.allocator);
    sinew_status status = run(&f, source, &given);
    snw_editor_close(&f.editor);
    status = snw_account_finish(f.editor.account, status, source, &f.file, writer, out, error);
    snw_text_free(&f.file);
    snw_arena_free(&f.arena);
    return status;
}
