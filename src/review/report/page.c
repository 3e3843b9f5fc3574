#include "review/report/page.h"

#include "io/text/escape.h"

#include <string.h>

enum {
    LINE_WIDTH = 100,
    LONGEST_ASIDE = 48,
    INDENT = 2
};

static const char *spell(snw_page *page, const char *words) {
    snw_text_clear(&page->spelled);
    snw_text_terminal(&page->spelled, words);
    return snw_text_string(&page->spelled);
}

static bool is_alphanumeric(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Renderers make links of bare addresses even after a backslash, so an invisible joiner splits those. */
static void add_markdown(snw_page *page, const char *words) {
    const char *start = spell(page, words);
    for (const char *c = start; *c; c++) {
        const bool inside_word = c > start && is_alphanumeric(c[-1]) && is_alphanumeric(c[1]);
        const bool after_www = c - start >= 3 && (c[-1] | 0x20) == 'w' && (c[-2] | 0x20) == 'w';
        if (*c == '<' || *c == '>' || *c == '&') {
            snw_text_add(page->out, *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : "&amp;");
            continue;
        }
        snw_text_repeat(page->out, '\\', strchr("\\`*[]|~#$", *c) || (*c == '_' && !inside_word));
        snw_text_add(page->out, *c == '.' && after_www ? "&#8288;" : "");
        snw_text_char(page->out, *c);
        snw_text_add(page->out, *c == '@' || (*c == ':' && c[1] == '/') ? "&#8288;" : "");
    }
}

static void set_tone(snw_page *page, snw_tone tone, bool on) {
    static const char *const codes[] = {"1;31", "1;33", "1;36", "1;32", "1", "2"};
    if (page->color && tone != SNW_TONE_PLAIN) {
        snw_text_printf(page->out, "\033[%sm", on ? codes[tone] : "0");
    }
}

/* A word, or a short aside in brackets. */
static size_t unbroken_size(const char *word) {
    size_t aside = 0;
    while (*word == '(' && aside < LONGEST_ASIDE && word[aside] && word[aside] != ')') {
        aside++;
    }
    aside = word[aside] == ')' ? aside : 0;
    return aside + strcspn(word + aside, " ");
}

/* Breaks lines at spaces, from `column`, and goes on at `indent`. */
static void add_wrapped(snw_page *page, const char *words, size_t column, size_t indent) {
    for (const char *word = spell(page, words); *word;) {
        const size_t gap = strspn(word, " "), size = gap + unbroken_size(word + gap);
        size_t width = 0, skipped = 0;
        for (size_t i = 0; i < size; i++) {
            width += ((unsigned char)word[i] & 0xC0) != 0x80;
        }
        if (column > indent && column + width > LINE_WIDTH) {
            snw_text_char(page->out, '\n');
            snw_text_repeat(page->out, ' ', indent);
            column = indent;
            skipped = gap;
        }
        snw_text_bytes(page->out, word + skipped, size - skipped);
        column += width - skipped;
        word += size;
    }
}

static void end_line(snw_page *page, size_t indent, size_t hang, bool wraps, snw_tone tone) {
    const char *words = snw_text_string(&page->words);
    set_tone(page, tone, true);
    if (page->markdown) {
        add_markdown(page, words);
    } else if (wraps) {
        add_wrapped(page, words, indent, indent + hang);
    } else {
        snw_text_terminal(page->out, words);
    }
    set_tone(page, tone, false);
    snw_text_char(page->out, '\n');
    snw_text_clear(&page->words);
}

/* Markdown parts all blocks with an empty line, and a terminal only where `spaced`. */
static void start_block(snw_page *page, bool spaced) {
    snw_text_repeat(page->out, '\n', page->started && (page->markdown || spaced));
    page->started = true;
    page->in_list = false;
}

void snw_page_heading(snw_page *page, unsigned level, snw_tone tone) {
    start_block(page, true);
    if (page->markdown) {
        snw_text_repeat(page->out, '#', level);
        snw_text_char(page->out, ' ');
    }
    end_line(page, 0, 0, false, tone);
}

void snw_page_paragraph(snw_page *page, snw_tone tone) {
    start_block(page, tone == SNW_TONE_FAINT);
    end_line(page, 0, 0, true, tone);
}

void snw_page_item(snw_page *page, const char *label, size_t width, snw_tone tone) {
    if (!page->in_list) {
        start_block(page, false);
    }
    page->in_list = true;
    if (page->markdown) {
        snw_text_printf(page->out, *label ? "- **%s** " : "- %s", label);
    } else {
        const char *shown = *label ? label : "-";
        snw_text_repeat(page->out, ' ', INDENT);
        set_tone(page, tone, true);
        snw_text_add(page->out, shown);
        set_tone(page, tone, false);
        snw_text_repeat(page->out, ' ', width > strlen(shown) ? width - strlen(shown) : 1);
    }
    end_line(page, INDENT + width, 0, true, SNW_TONE_PLAIN);
}

void snw_page_detail(snw_page *page, size_t width, bool wraps, snw_tone tone) {
    snw_text_repeat(page->out, ' ', INDENT + (page->markdown ? 0 : width));
    snw_text_add(page->out, page->markdown ? "- " : "");
    end_line(page, INDENT + width, INDENT, wraps, tone);
}

void snw_page_table(snw_page *page, snw_table *table) {
    start_block(page, false);
    if (!page->markdown) {
        snw_table_print(table, page->out);
        return;
    }
    const size_t columns = strlen(table->alignments);
    const char *cell = snw_text_string(&table->cells), *end = cell + table->cells.size;
    for (size_t done = 1; cell < end; cell += strlen(cell) + 1, done++) {
        snw_text_add(page->out, "| ");
        add_markdown(page, cell);
        snw_text_add(page->out, done % columns ? " " : " |\n");
        for (size_t i = 0; done == columns && i < columns; i++) {
            snw_text_add(page->out, table->alignments[i] == 'r' ? "|--:" : "|---");
            snw_text_add(page->out, i + 1 == columns ? "|\n" : "");
        }
    }
    snw_text_finish(&table->cells, page->out);
}
