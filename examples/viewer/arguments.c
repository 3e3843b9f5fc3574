/* The command line that every example takes. */
#include "parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void refuse(const char *argument, const char *reason) {
    fprintf(stderr, "%s: %s. See --help.\n", argument, reason);
    exit(2);
}

static _Noreturn void help(const char *program, const viewer_desc *desc) {
    printf("%s\n\nusage: %s%s [OPTIONS]\n\n", desc->title, program, desc->model ? " [MODEL]" : "");
    if (desc->model) {
        printf("  MODEL           A glTF or GLB file. The default is %s.\n", desc->model);
    }
    puts("  --png FILE      Write one frame and stop. It needs no display.\n"
         "  --time SECONDS  That frame's time, reached in steps of 1/60 s. The default is 0.\n"
         "  --keys LIST     Keys to press on the way: space@0.5,up@1-2 taps one and holds the other.\n"
         "  --captions off  Leave out the title, the lines under it and the keys.\n"
         "  --size WxH      In pixels. The default is 960x600.");
    for (size_t i = 0; i < SDL_arraysize(desc->options) && desc->options[i].name; i++) {
        const viewer_option *option = &desc->options[i];
        printf("  %s %-*s %s\n", option->name, 14 - (int)strlen(option->name), option->number ? "N" : "TEXT",
               option->help);
    }
    if (desc->keys) {
        printf("\nKeys:\n%s\n", desc->keys);
    }
    exit(0);
}

/* Reads a number from `*text` and moves past it. */
static double number(const char *name, const char **text, double least, double most) {
    char *end = NULL;
    const double value = strtod(*text, &end);
    if (end == *text || !(value >= least && value <= most)) {
        char reason[80];
        snprintf(reason, sizeof reason, "expected a number from %g to %g", least, most);
        refuse(name, reason);
    }
    *text = end;
    return value;
}

static bool skip(const char **text, char wanted) {
    const bool is_there = **text == wanted;
    *text += is_there;
    return is_there;
}

static void read_keys(const char **text, list *keys) {
    do {
        char name[32];
        const size_t length = strcspn(*text, "@");
        snprintf(name, sizeof name, "%.*s", (int)length, *text);
        *text += length;
        scripted_key key = {.key = SDL_GetScancodeFromName(name)};
        if (key.key == SDL_SCANCODE_UNKNOWN || !skip(text, '@')) {
            refuse("--keys", "expected a key's name and a time, as in space@0.5,up@1-2");
        }
        key.down = number("--keys", text, 0, 3600);
        key.up = skip(text, '-') ? number("--keys", text, key.down, 3600) : key.down;
        *(scripted_key *)list_add(keys, sizeof key) = key;
    } while (skip(text, ','));
}

/* Gives what is left of the value. */
static const char *read_option(const char *name, const char *value, const viewer_desc *desc, arguments *out) {
    for (size_t i = 0; i < SDL_arraysize(desc->options) && desc->options[i].name; i++) {
        const viewer_option *option = &desc->options[i];
        if (strcmp(name, option->name) != 0) {
            continue;
        }
        if (option->number) {
            *option->number = number(name, &value, -1e9, 1e9);
            return value;
        }
        *option->text = value;
        return "";
    }
    if (strcmp(name, "--png") == 0) {
        out->png = value;
        return "";
    }
    if (strcmp(name, "--captions") == 0) {
        out->has_captions = strcmp(value, "on") == 0;
        if (!out->has_captions && strcmp(value, "off") != 0) {
            refuse(name, "expected on or off");
        }
        return "";
    }
    if (strcmp(name, "--time") == 0) {
        out->seconds = number(name, &value, 0, 3600);
    } else if (strcmp(name, "--keys") == 0) {
        read_keys(&value, &out->keys);
    } else if (strcmp(name, "--size") == 0) {
        out->width = (int)number(name, &value, 16, 4096);
        if (!skip(&value, 'x')) {
            refuse(name, "expected a width and a height, as in 960x600");
        }
        out->height = (int)number(name, &value, 16, 4096);
    } else {
        refuse(name, "there is no such option");
    }
    return value;
}

arguments arguments_read(int argc, char **argv, const viewer_desc *desc) {
    arguments given = {.width = VIEWER_WIDTH, .height = VIEWER_HEIGHT, .has_captions = true};
    for (int i = 1; i < argc; i++) {
        const char *argument = argv[i];
        if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            help(argv[0], desc);
        }
        if (argument[0] != '-') {
            if (!desc->model || given.model) {
                refuse(argument, desc->model ? "only one model can be shown" : "this example takes no model");
            }
            given.model = argument;
            continue;
        }
        const char *value = ++i < argc ? argv[i] : "";
        if (*read_option(argument, value, desc, &given) || !*value) {
            refuse(argument, "its value is missing, or has something after it");
        }
    }
    if (!given.png && given.seconds > 0) {
        refuse("--time", "it needs --png");
    }
    return given;
}
