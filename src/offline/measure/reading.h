/* How far one part is from its partner, as the two bodies stand. */
#ifndef SNW_MEASURE_READING_H
#define SNW_MEASURE_READING_H

#include "offline/measure/body.h"

typedef enum snw_measure {
    SNW_DISTANCE,
    SNW_ANGLE,
    SNW_MEASURES
} snw_measure;

typedef struct snw_reading {
    double of[SNW_MEASURES];
} snw_reading;

snw_reading snw_read_part(const snw_body bodies[2], uint32_t index, uint32_t partner);

#endif
