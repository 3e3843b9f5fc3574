/* Uses each macro of sinew/bind.h, as C or as C++. WRONG adds a field that must not compile. */
#include <sinew/bind.h>

typedef struct Vector {
    float x, y, z;
} Vector;

typedef struct Lamp {
    float power, color[4], *weights;
    double range, origin[3], aim[4];
    int32_t frame;
    uint64_t count;
    bool on[2];
    Vector position, *target, *path;
} Lamp;

void *find_vector(const void *handle, void *user);
void hear(void *object, const float *value, void *user);
const sinew_type *describe_lamp(void);

SINEW_NAMED_TYPE(vector_type, "Vec<3>", Vector, SINEW_FLOAT(Vector, x));
SINEW_TYPE(lamp_type, Lamp, SINEW_FLOAT(Lamp, power), SINEW_FLOAT(Lamp, position), SINEW_DOUBLE(Lamp, range),
           SINEW_DOUBLE(Lamp, origin), SINEW_ROTATION(Lamp, aim), SINEW_INT32(Lamp, frame),
           SINEW_BOOL(Lamp, on), SINEW_COLOR(Lamp, color, SINEW_COLOR_SRGB, SINEW_COLOR_OKLAB),
           SINEW_FLOAT_LIST(Lamp, weights, count), SINEW_STRUCT(Lamp, position, vector_type),
           SINEW_POINTER(Lamp, target, vector_type), SINEW_LIST(Lamp, path, count, vector_type),
           SINEW_HANDLE(Lamp, frame, vector_type, find_vector),
           SINEW_SETTER("sound", SINEW_VALUE_FLOAT, 2, hear));

#ifdef WRONG
const sinew_field wrong = WRONG;
#endif

const sinew_type *describe_lamp(void) {
    return &lamp_type;
}
