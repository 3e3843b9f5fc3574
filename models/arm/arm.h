/* The sample model: a fixture arm that carries a part between two stands. Lengths are metres, Y is up, and
 * the arm reaches along X. */
#ifndef ARM_ARM_H
#define ARM_ARM_H

#include "kit/model.h"

/* The measures that the body and its motion share. Heights are above the table. */
#define ARM_TURRET_HEIGHT 0.09
#define ARM_SHOULDER_HEIGHT 0.22
#define ARM_UPPER_LENGTH 0.36
#define ARM_FOREARM_LENGTH 0.32
#define ARM_GRIPPER_LENGTH 0.11 /* From the wrist to the top of the cup. */
#define ARM_CUP_LENGTH 0.04
#define ARM_CUP_STROKE 0.008 /* How much shorter the cup is when pressed. */
#define ARM_PART_WIDTH 0.07
#define ARM_PART_HEIGHT 0.05
#define ARM_FINGER_THICKNESS 0.01
#define ARM_FINGER_CLOSED ((ARM_PART_WIDTH + ARM_FINGER_THICKNESS) / 2)
#define ARM_FINGER_OPEN (ARM_FINGER_CLOSED + 0.016)
#define ARM_STAND_REACH 0.46
#define ARM_STAND_YAW (GLM_PI * 40 / 180) /* The infeed stand is at minus this, and the outfeed at plus. */
#define ARM_INFEED_HEIGHT 0.10
#define ARM_OUTFEED_HEIGHT 0.16

/* The lamp is the first material, and glows green at rest. */
#define ARM_LAMP_POINTER "/materials/0/emissiveFactor"
#define ARM_LAMP_READY 0.02f, 0.8f, 0.1f

/* The nodes that move. */
typedef struct arm_nodes {
    uint32_t turret, shoulder, elbow, wrist, cup, fingers[2], part;
} arm_nodes;

/* The whole model. Free it with free(). */
kit_model *arm_create(void);

/* The same with the faults that docs/reviewing.md finds. */
kit_model *arm_create_faulty(void);

/* Turns the joints to where the cycle starts, and puts the part on the infeed stand. */
void arm_set_rest_pose(kit_model *model, const arm_nodes *nodes);

void arm_add_animations(kit_model *model, const arm_nodes *nodes);

#endif
