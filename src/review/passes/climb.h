/* A golden-section search for the peak of a function that has one between two places. */
#ifndef SNW_PASSES_CLIMB_H
#define SNW_PASSES_CLIMB_H

typedef struct snw_peak {
    double value, at;
} snw_peak;

typedef double snw_height(void *context, double at);

/* Each step narrows the doubt to 62%. */
static inline snw_peak snw_climb(snw_height *height, void *context, double near, double far, int steps) {
    const double share = 0.6180339887498949;
    snw_peak best = {.at = far + share * (near - far)};
    best.value = height(context, best.at);
    for (int i = 0; i < steps; i++) {
        const double probe = near + share * (far - near);
        const double found = height(context, probe);
        if (found > best.value) {
            near = best.at;
            best = (snw_peak){found, probe};
        } else {
            far = near;
            near = probe;
        }
    }
    return best;
}

#endif
