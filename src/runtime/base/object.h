/* An object lives in its own arena, which is its first member, and counts the references to it. It keeps
 * alive whatever it was made from, so the host may destroy objects in any order. */
#ifndef SNW_BASE_OBJECT_H
#define SNW_BASE_OBJECT_H

#include "runtime/base/arena.h"

/* A zeroed object with one reference. NULL if memory ran out. */
void *snw_object_create(const sinew_allocator *allocator, size_t size);

/* The same with the allocator of `source`, which it keeps alive. */
void *snw_object_create_from(const void *source, size_t size);

/* The same in a block of just its size, for an object that is unlikely to allocate more. */
void *snw_object_create_alone(const void *source, size_t size);

/* Keeps `source` alive until after the object's memory is freed. An object has one source at most. */
void snw_object_set_source(void *object, const void *source);

/* Keeps `other`, which may be NULL, alive as long as `object`. False if the object's arena failed. */
bool snw_object_keep(void *object, const void *other);

void snw_object_retain(const void *object);

/* Frees the object with its last reference. Accepts NULL. */
void snw_object_release(const void *object);

/* The object if building it succeeded; otherwise releases it and gives NULL. */
void *snw_object_finish(void *object, sinew_status status);

#endif
