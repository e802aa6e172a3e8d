/* Private to the PLY reader: what the header says of the rows that follow it. */
#ifndef LUAR_PLY_HEADER_H
#define LUAR_PLY_HEADER_H
#include "formats/binary.h"
#include "formats/models/ply.h"

/* Those before LUAR_PLY_SCALARS are single numbers. */
typedef enum luar_ply_role {
    LUAR_PLY_POSITION = 0,
    LUAR_PLY_NORMAL = 3,
    LUAR_PLY_UV = 6,
    LUAR_PLY_COLOR = 8,
    LUAR_PLY_ALPHA = 11,
    LUAR_PLY_SCALARS = 12,
    LUAR_PLY_CORNERS = LUAR_PLY_SCALARS,
    LUAR_PLY_CORNER_UVS,
    LUAR_PLY_UNUSED,
} luar_ply_role;

typedef struct luar_ply_property {
    luar_ply_role role;
    luar_number_type type, count_type;
    bool is_list;
} luar_ply_property;

typedef enum luar_ply_kind { LUAR_PLY_VERTEX, LUAR_PLY_FACE, LUAR_PLY_STRIPS, LUAR_PLY_OTHER } luar_ply_kind;

typedef struct luar_ply_element {
    luar_ply_kind kind;
    size_t count, first_property, property_count;
    unsigned roles; /* a bit for each that it has */
} luar_ply_element;

typedef struct luar_ply_header {
    LUAR_ARRAY(luar_ply_element) elements;
    LUAR_ARRAY(luar_ply_property) properties;
    size_t binary_start; /* 0 when the rows are text */
    bool big_endian;
} luar_ply_header;

/* Leaves a text at the header's last line. Refuses counts that the file is too short for. The caller frees
 * the two arrays. */
bool luar_ply_read_header(luar_ply_header *header, luar_ply *ply, luar_text *text);
#endif
