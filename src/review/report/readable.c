/* The report for people, as text or Markdown: the verdict, what to do, what the file declares, and last what
 * was and was not checked. */
#include "review/report/declared.h"
#include "runtime/base/map.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_EXAMPLES = 3,      /* Of one kind of finding, and of the files that a sentence is true of. */
    MOST_FILES_IN_FULL = 3, /* With more, a report keeps to the findings. */
    MOST_NAMES = 12,
    LABEL_WIDTH = 9
};

/* The findings of one rule at one severity, that are new or that the baseline has. */
typedef struct group {
    size_t count, files, last_file;
    const snw_review_finding *first;
} group;

typedef struct groups {
    group of[2][SNW_SEVERITIES][SNW_RULE_COUNT];
} groups;

static group *group_of(groups *all, const snw_review_finding *finding) {
    return &all->of[finding->shown.known][finding->shown.severity][finding->rule];
}

static void tally(groups *all, const sinew_review *const *reviews, size_t count) {
    memset(all, 0, sizeof *all);
    for (size_t file = 0; file < count; file++) {
        for (size_t i = 0; i < reviews[file]->finding_count; i++) {
            group *kind = group_of(all, &reviews[file]->findings[i]);
            kind->first = kind->first ? kind->first : &reviews[file]->findings[i];
            kind->files += kind->count++ == 0 || kind->last_file != file;
            kind->last_file = file;
        }
    }
}

/* A note is one kind of info, however many channels it is true of. */
static uint64_t count_notes(const sinew_review *const *reviews, size_t count) {
    bool seen[SNW_RULE_COUNT] = {false};
    uint64_t notes = 0;
    for (size_t file = 0; file < count; file++) {
        const sinew_review *review = reviews[file];
        for (size_t i = sinew_review_finding_count(review, SINEW_SEVERITY_WARNING); i < review->finding_count;
             i++) {
            notes += !seen[review->findings[i].rule];
            seen[review->findings[i].rule] = true;
        }
    }
    return notes;
}

void snw_say_totals(snw_text *text, const sinew_review *const *reviews, size_t count) {
    uint64_t totals[SNW_SEVERITIES] = {[SINEW_SEVERITY_INFO] = count_notes(reviews, count)};
    for (size_t i = 0; i < count; i++) {
        totals[SINEW_SEVERITY_ERROR] += snw_findings_of(reviews[i], SINEW_SEVERITY_ERROR);
        totals[SINEW_SEVERITY_WARNING] += snw_findings_of(reviews[i], SINEW_SEVERITY_WARNING);
    }
    const char *separator = "";
    for (sinew_severity severity = SINEW_SEVERITY_ERROR; severity <= SINEW_SEVERITY_INFO; severity++) {
        if (totals[severity]) {
            snw_text_add(text, separator);
            snw_text_count(text, totals[severity],
                           severity == SINEW_SEVERITY_INFO ? "note" : sinew_severity_name(severity));
            separator = ", ";
        }
    }
    snw_text_add(text, *separator ? "" : "no findings in what was checked");
    size_t new_findings = 0;
    for (size_t file = 0; file < count; file++) {
        for (size_t i = 0; i < reviews[file]->finding_count; i++) {
            new_findings += !reviews[file]->findings[i].shown.known;
        }
    }
    if (*separator && reviews[0]->has_baseline) {
        snw_text_add(text, "; ");
        snw_text_count(text, new_findings, "new finding");
        snw_text_add(text, " since the baseline");
    }
}

static void page_receiver(snw_page *page, const sinew_review *review) {
    if (review->profile_name) {
        snw_text_printf(&page->words, "Receiver: %s", review->profile_name);
        if (review->profile_source && *review->profile_source) {
            snw_text_printf(&page->words, " (%s)", review->profile_source);
        }
        snw_page_paragraph(page, SNW_TONE_PLAIN);
    }
}

static void page_verdict(snw_page *page, const snw_report_job *job, const sinew_review *review) {
    const bool fails = snw_review_fails(job, review);
    snw_text_printf(&page->words, "%s: review %s, ", review->path, fails ? "FAILED" : "passed");
    snw_say_totals(&page->words, &review, 1);
    snw_page_heading(page, job->count > 1 ? 2 : 1,
                     fails                                                        ? SNW_TONE_ERROR
                     : sinew_review_finding_count(review, SINEW_SEVERITY_WARNING) ? SNW_TONE_WARNING
                                                                                  : SNW_TONE_GOOD);
}

static void page_group_title(snw_page *page, const group *kind, bool with_files) {
    const sinew_finding *first = &kind->first->shown;
    snw_text_printf(&page->words, "%s (%s pass", first->code, first->pass);
    if (kind->count > 1) {
        snw_text_printf(&page->words, ", %zu times", kind->count);
    }
    if (with_files) {
        snw_text_add(&page->words, ", in ");
        snw_text_count(&page->words, kind->files, "file");
    }
    snw_text_char(&page->words, ')');
    const char *consequence = first->known ? "in the baseline" : snw_consequence(first);
    snw_text_printf(&page->words, "%s%s", *consequence ? ": " : "", consequence);
    snw_page_item(page, sinew_severity_name(first->severity), LABEL_WIDTH, (snw_tone)first->severity);
}

/* A command must stay on one line. Either part may be empty or NULL. */
static void page_fix(snw_page *page, const char *advice, const char *command) {
    if (*advice) {
        snw_text_printf(&page->words, "Fix: %s", advice);
        snw_page_detail(page, LABEL_WIDTH, true, SNW_TONE_STRONG);
    }
    if (command) {
        snw_text_printf(&page->words, "%s: %s", *advice ? "Or run" : "Fix", command);
        snw_page_detail(page, LABEL_WIDTH, false, SNW_TONE_STRONG);
    }
}

static void page_example(snw_page *page, const snw_report_job *job, const sinew_review *review,
                         const sinew_finding *finding) {
    snw_say_finding(&page->words, review, finding);
    if (finding->pointer && *finding->pointer) {
        snw_text_printf(&page->words, " (%s", finding->pointer);
        for (uint32_t i = 1; job->options.every_channel && i < finding->pointer_count; i++) {
            snw_text_printf(&page->words, ", %s", finding->pointers[i]);
        }
        snw_text_char(&page->words, ')');
    }
    snw_page_detail(page, LABEL_WIDTH, true, SNW_TONE_PLAIN);
}

/* The distinct animations or nodes that a group concerns. */
typedef struct concerned {
    snw_map seen;
    const char *names[MOST_NAMES];
    size_t named;
} concerned;

static void note_concerned(const snw_report_job *job, concerned *set, const uint32_t *index,
                           const char *name) {
    const uint32_t next = (uint32_t)set->seen.count;
    if (name && snw_map_add(&set->seen, job->scratch, index, sizeof *index, next) == next && *name &&
        set->named < MOST_NAMES) {
        set->names[set->named++] = name;
    }
}

static void say_concerned(snw_text *text, const char *lead, const concerned *set, const char *noun) {
    if (set->seen.count == 0) {
        return;
    }
    snw_text_add(text, lead);
    snw_text_count(text, set->seen.count, noun);
    for (size_t i = 0; i < set->named; i++) {
        snw_text_printf(text, "%s%s", i ? ", " : " (", set->names[i]);
    }
    snw_text_add(text, set->named == 0 ? "" : set->named < set->seen.count ? ", ...)" : ")");
}

static bool is_alike(const snw_review_finding *one, const snw_review_finding *other) {
    return one->rule == other->rule && one->shown.severity == other->shown.severity &&
           one->shown.known == other->shown.known;
}

/* Where findings can be compared, the worst leads, so that summing up never hides it. */
static const sinew_finding *leading_example(const group *kind) {
    const sinew_finding *worst = &kind->first->shown;
    size_t met = 0;
    for (const snw_review_finding *finding = kind->first; met < kind->count; finding++) {
        if (is_alike(finding, kind->first)) {
            met++;
            worst =
                snw_measurement(&finding->shown, "share_of_span") > snw_measurement(worst, "share_of_span")
                    ? &finding->shown
                    : worst;
        }
    }
    return worst;
}

static void page_group(snw_page *page, const snw_report_job *job, const sinew_review *review,
                       const group *kind, bool in_brief) {
    const snw_review_finding *first = kind->first;
    const bool is_minor = first->shown.severity == SINEW_SEVERITY_INFO;
    page_group_title(page, kind, false);
    if ((in_brief && is_minor) || (first->shown.known && !job->options.every_channel)) {
        return;
    }
    const size_t most = job->options.every_channel ? kind->count : in_brief || is_minor ? 1 : MOST_EXAMPLES;
    concerned animations = {0}, nodes = {0};
    const sinew_finding *leading = leading_example(kind);
    page_example(page, job, review, leading);
    size_t met = 0, listed = 1, places = 0;
    for (const snw_review_finding *finding = first; met < kind->count; finding++) {
        const sinew_finding *shown = &finding->shown;
        if (!is_alike(finding, first)) {
            continue;
        }
        met++;
        if (shown != leading && listed++ < most) {
            page_example(page, job, review, shown);
        }
        for (const snw_finding_place *place = finding->places; place < finding->places + shown->pointer_count;
             place++, places++) {
            note_concerned(job, &animations, &place->animation,
                           snw_reviewed_animation_name(review, place->animation));
            note_concerned(job, &nodes, &place->node, snw_reviewed_node_name(review, place->node));
        }
    }
    const bool has_more = most < kind->count;
    if (!in_brief && (has_more || (places > kind->count && animations.seen.count + nodes.seen.count))) {
        animations.named = animations.seen.count > MOST_EXAMPLES ? 0 : animations.named;
        if (has_more) {
            snw_text_printf(&page->words, "and %zu more, which --channels lists", kind->count - most);
        }
        const char *lead = has_more ? "; in all, " : "in all, ";
        say_concerned(&page->words, lead, &animations, "animation");
        say_concerned(&page->words, animations.seen.count ? " and " : lead, &nodes, "node");
        snw_page_detail(page, LABEL_WIDTH, true, SNW_TONE_PLAIN);
    }
    page_fix(page, in_brief ? "" : snw_advice(first), first->shown.command);
}

static void page_file(snw_page *page, const snw_report_job *job, const sinew_review *review, groups *all,
                      bool in_brief) {
    page_verdict(page, job, review);
    if (job->count == 1) {
        page_receiver(page, review);
    }
    if (!in_brief) {
        snw_page_summaries(page, review, job->options.every_channel);
    }
    if (review->finding_count && !in_brief) {
        const bool needs_action =
            snw_review_fails(job, review) || sinew_review_fails(review, SINEW_SEVERITY_WARNING);
        snw_text_add(&page->words, needs_action ? "What to do" : "Notes");
        snw_page_heading(page, 2, SNW_TONE_STRONG);
    }
    tally(all, &review, 1);
    for (int known = 0; known < 2; known++) {
        for (size_t i = 0; i < review->finding_count; i++) {
            const group *kind = group_of(all, &review->findings[i]);
            if (kind->first == &review->findings[i] && kind->first->shown.known == (known == 1)) {
                page_group(page, job, review, kind, in_brief);
            }
        }
    }
    if (!in_brief) {
        snw_page_declared(page, review, job->options.every_channel);
    }
}

static void page_overview(snw_page *page, const snw_report_job *job, groups *all, bool in_brief) {
    const size_t failing = snw_failing_reviews(job);
    if (failing) {
        snw_text_printf(&page->words, "Review FAILED for %zu of %zu files, ", failing, job->count);
    } else {
        snw_text_printf(&page->words, "Review passed for %zu files, ", job->count);
    }
    snw_say_totals(&page->words, job->reviews, job->count);
    snw_page_heading(page, 1, failing ? SNW_TONE_ERROR : SNW_TONE_GOOD);
    page_receiver(page, job->reviews[0]);
    tally(all, job->reviews, job->count);
    bool headed = false;
    for (size_t i = 0; in_brief && i < (size_t)SNW_SEVERITIES * SNW_RULE_COUNT; i++) {
        const group *kind = &all->of[0][i / SNW_RULE_COUNT][i % SNW_RULE_COUNT];
        if (kind->count == 0) {
            continue;
        }
        if (!headed) {
            snw_text_add(&page->words, "What to do");
            snw_page_heading(page, 2, SNW_TONE_STRONG);
            headed = true;
        }
        page_group_title(page, kind, true);
        snw_text_add(&page->words, snw_review_rules[kind->first->rule].explanation);
        snw_page_detail(page, LABEL_WIDTH, true, SNW_TONE_PLAIN);
        page_fix(page, snw_review_rules[kind->first->rule].fix, NULL);
    }
}

/* The files that fail come first, and those without findings are only named. */
static void page_files_in_brief(snw_page *page, const snw_report_job *job, groups *all) {
    for (int failing = 1; failing >= 0; failing--) {
        for (size_t i = 0; i < job->count; i++) {
            const sinew_review *review = job->reviews[i];
            if (review->finding_count && snw_review_fails(job, review) == (failing == 1)) {
                page_file(page, job, review, all, true);
            }
        }
    }
    bool headed = false;
    for (size_t i = 0; i < job->count; i++) {
        if (job->reviews[i]->finding_count) {
            continue;
        }
        if (!headed) {
            snw_text_add(&page->words, "No findings in what was checked");
            snw_page_heading(page, 2, SNW_TONE_GOOD);
            headed = true;
        }
        snw_text_add(&page->words, job->reviews[i]->path);
        snw_page_item(page, "", 2, SNW_TONE_PLAIN);
    }
    snw_text_add(&page->words,
                 "For every finding and what a file declares, review it alone or add --channels.");
    snw_page_paragraph(page, SNW_TONE_FAINT);
}

typedef struct sentence {
    const char *text;
    size_t files;
    const char *examples[MOST_EXAMPLES];
} sentence;

/* Each sentence stands once, with the files that it is true of unless that is all of them. */
static void page_coverage(snw_page *page, const snw_report_job *job, bool checked) {
    snw_map known = {0};
    sentence *sentences = NULL;
    size_t count = 0, capacity = 0;
    for (size_t file = 0; file < job->count; file++) {
        const sinew_review *review = job->reviews[file];
        const snw_strings *own = checked ? &review->checked : &review->not_checked;
        for (size_t i = 0; i < own->count; i++) {
            const char *text = own->items[i];
            sentences = snw_arena_grow(job->scratch, sentences, count, &capacity, sizeof *sentences);
            const uint32_t index = snw_map_add(&known, job->scratch, text, strlen(text), (uint32_t)count);
            if (!sentences || index == SINEW_NONE) {
                return;
            }
            if (index == count) {
                sentences[count++] = (sentence){.text = text};
            }
            if (sentences[index].files++ < MOST_EXAMPLES) {
                sentences[index].examples[sentences[index].files - 1] = review->path;
            }
        }
    }
    snw_text_add(&page->words, checked ? "Checked" : "Not checked");
    snw_page_heading(page, 2, SNW_TONE_STRONG);
    if (!count) {
        snw_text_add(&page->words, "Nothing.");
        snw_page_item(page, "", 2, SNW_TONE_PLAIN);
    }
    for (size_t i = 0; i < count; i++) {
        const sentence *said = &sentences[i];
        snw_text_add(&page->words, said->text);
        if (said->files < job->count && said->files > MOST_EXAMPLES) {
            snw_text_printf(&page->words, " (in %zu of %zu files)", said->files, job->count);
        } else if (said->files < job->count) {
            for (size_t file = 0; file < said->files; file++) {
                snw_text_printf(&page->words, "%s%s", file ? ", " : " (in ", said->examples[file]);
            }
            snw_text_char(&page->words, ')');
        }
        snw_page_item(page, "", 2, SNW_TONE_PLAIN);
    }
}

void snw_write_readable_report(const snw_report_job *job) {
    groups *all = SNW_NEW(job->scratch, groups, 1);
    if (!all) {
        return;
    }
    const bool markdown = job->options.format == SINEW_REPORT_MARKDOWN;
    snw_page page = {.out = job->out,
                     .words = snw_text_make(&job->out->allocator),
                     .spelled = snw_text_make(&job->out->allocator),
                     .markdown = markdown,
                     .color = job->options.color && !markdown};
    const bool in_brief = job->count > MOST_FILES_IN_FULL && !job->options.every_channel;
    if (job->count > 1) {
        page_overview(&page, job, all, in_brief);
    }
    if (in_brief) {
        page_files_in_brief(&page, job, all);
    }
    for (size_t i = 0; !in_brief && i < job->count; i++) {
        page_file(&page, job, job->reviews[i], all, false);
    }
    page_coverage(&page, job, true);
    page_coverage(&page, job, false);
    snw_text_finish(&page.words, job->out);
    snw_text_finish(&page.spelled, job->out);
}
