/* Moves values to or from a pack's 32-bit little-endian words. Each kind of section is described once, by a
 * function that serves for measuring, writing and reading; so what is written cannot differ from what is
 * read.
 *
 * When reading, arrays and strings are left where they are in the pack. Once the words run out, everything
 * reads as zero and empty, and `is_short` tells of it. */
#ifndef SNW_PACK_WORDS_H
#define SNW_PACK_WORDS_H

#include "runtime/asset/asset.h"
#include "sinew/compress_private.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "sinew needs a little-endian processor"
#endif

typedef struct snw_words {
    snw_arena *arena;
    const unsigned char *from; /* When reading; aligned to 4 bytes. */
    unsigned char *to;         /* When writing, into zeros. With neither, it only measures. */
    uint64_t at;
    uint64_t size; /* When reading. */
    bool is_short;
} snw_words;

/* Each takes a value and gives it back when writing, and gives the pack's when reading. */
uint32_t snw_code_word(snw_words *words, uint32_t word);
uint64_t snw_code_long(snw_words *words, uint64_t value);
float snw_code_float(snw_words *words, float value);

/* Seven bits to a byte (LEB128). A run of them ends with the padding, up to the next word. */
uint32_t snw_code_varint(snw_words *words, uint32_t value);
void snw_code_padding(snw_words *words);

/* Steps over `size` bytes and their padding, and gives their address. NULL if the pack does not hold them. */
const void *snw_code_bytes(snw_words *words, const void *bytes, uint64_t size);

/* These may be NULL. Reading `count` numbers that the pack does not hold gives NULL. */
const char *snw_code_string(snw_words *words, const char *text);
const void *snw_code_numbers(snw_words *words, const void *numbers, uint64_t count);

/* A list's length, and room for its items, which the caller then codes in place: a copy when writing, and
 * zeros when reading. If the arena fails, the list is empty. */
void *snw_code_list(snw_words *words, const void *items, uint32_t *count, size_t item_size);

/* The sections; sections.c. */
typedef struct snw_packed_clip {
    sinew_clip_desc desc;
    const char *name, *fault, *fault_pointer; /* The animation's. */
    bool is_available;
} snw_packed_clip;

typedef struct snw_packed_graph {
    const char *name;
    sinew_graph_desc desc;
    const uint32_t *clips; /* By node: the number of a clip node's clip among all that the pack holds. */
} snw_packed_graph;

void snw_code_rig(snw_words *words, sinew_rig_desc *rig, const sinew_attachment **attachments);
void snw_code_clip(snw_words *words, snw_packed_clip *clip);
void snw_code_compressed_clip(snw_words *words, const char **animation_name, snw_compressed_desc *desc);
void snw_code_events(snw_words *words, const sinew_event **events, uint32_t *count);
void snw_code_skin(snw_words *words, sinew_skin_desc *skin);
void snw_code_mesh(snw_words *words, sinew_mesh_desc *mesh);
void snw_code_materials(snw_words *words, sinew_asset_desc *parts);
void snw_code_avatar(snw_words *words, sinew_avatar *avatar);
void snw_code_graph(snw_words *words, uint32_t version, snw_packed_graph *graph);

/* The frame around them. */
enum {
    SNW_PACK_VERSION = 1,
    SNW_PACK_HEADER_BYTES = 32,
    SNW_SECTION_REQUIRED = 1
};

#define SNW_TAG(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

typedef enum snw_section_tag {
    SNW_SECTION_RIG = SNW_TAG('R', 'I', 'G', ' '),
    SNW_SECTION_ANIMATION = SNW_TAG('A', 'N', 'I', 'M'),
    SNW_SECTION_CLIP = SNW_TAG('C', 'L', 'I', 'P'), /* One that only a graph plays. */
    SNW_SECTION_COMPRESSED_ANIMATION = SNW_TAG('A', 'N', 'I', 'Z'),
    SNW_SECTION_COMPRESSED_CLIP = SNW_TAG('C', 'L', 'I', 'Z'),
    SNW_SECTION_SKIN = SNW_TAG('S', 'K', 'I', 'N'),
    SNW_SECTION_MESH = SNW_TAG('M', 'E', 'S', 'H'),
    SNW_SECTION_MATERIALS = SNW_TAG('M', 'A', 'T', 'L'),
    SNW_SECTION_AVATAR = SNW_TAG('A', 'V', 'T', 'R'),
    SNW_SECTION_GRAPH = SNW_TAG('G', 'R', 'P', 'H')
} snw_section_tag;

/* The version that is written. Every one up to it is read. */
static inline uint32_t snw_section_version(uint32_t tag) {
    return tag == SNW_SECTION_GRAPH ? 2 : 1;
}

typedef struct snw_section {
    uint32_t tag, version, flags;
    uint64_t size; /* Of what follows; a multiple of 4. */
} snw_section;

snw_section snw_code_section(snw_words *words, snw_section section);

/* XXH64 with a seed of 0. */
uint64_t snw_checksum(const unsigned char *bytes, size_t size);

#endif
