/* Writes one of the sample models. The build runs it for each name in cmake/models.cmake. */
#include "arm/arm.h"
#include "figure/figure.h"
#include "kit/glb.h"
#include "runtime/base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    kit_model *(*create)(void);
} models[] = {
    {"arm", arm_create},
    {"arm-faulty", arm_create_faulty},
    {"figure", figure_create},
};

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 3 && i < SNW_COUNT_OF(models); i++) {
        if (strcmp(argv[1], models[i].name) == 0) {
            kit_model *model = models[i].create();
            sinew_error error;
            const sinew_status status = kit_write_glb(model, argv[2], &error);
            free(model);
            if (status != SINEW_OK) {
                fprintf(stderr, "make-model: %s\n", error.message);
            }
            return status == SINEW_OK ? 0 : 2;
        }
    }
    fprintf(stderr, "usage: make-model NAME OUT.glb\nnames:");
    for (size_t i = 0; i < SNW_COUNT_OF(models); i++) {
        fprintf(stderr, " %s", models[i].name);
    }
    fprintf(stderr, "\n");
    return 2;
}
