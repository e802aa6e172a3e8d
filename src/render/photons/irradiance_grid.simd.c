#include "render/photons/irradiance_grid.h"

/* A cell's tag is the high bits of its hash, and below them the depth of one of its photons, chosen by power.
 */
enum { DEPTH_MASK = 0x1FF };

typedef struct cell_key {
    vuint hash;
    vfloat area;
} cell_key;

/* Cells are columns along the axis that is nearest to the normal, split by the height of the tangent plane in
 * their middle. So a flat surface fills the cross-section of each cell that it is in, at any slope. */
INLINE cell_key key_of(v3 position, v3 normal, vfloat width, vint shell) {
    v3 size = v3_abs(normal), p = v3_add(v3_scale(position, 1 / width), v3_all(0.371F));
    vfloat largest = v3_largest(size);
    vmask is_x = vequal(size.x, largest), is_y = ~is_x & vequal(size.y, largest), is_z = ~is_x & ~is_y;
    v3 middle = v3_add(v3_of(vfloor(p.x), vfloor(p.y), vfloor(p.z)), v3_all(0.5F));
    vfloat facing = vselect(is_x, normal.x, vselect(is_y, normal.y, normal.z));
    vfloat height = vselect(is_x, middle.x, vselect(is_y, middle.y, middle.z)) +
                    v3_dot(v3_sub(p, middle), normal) / facing;
    v3 place = v3_of(vselect(is_x, height, p.x), vselect(is_y, height, p.y), vselect(is_z, height, p.z));
    vuint hash = (vuint)(vint_select(is_x, 2, vint_select(is_y, 4, 6)) + vint_select(vless(facing, 0), 1, 0) +
                         8 * shell);
    for (int i = 0; i < 3; i++)
        hash = hash * 0x9E3779B9U + (vuint)vtruncate(vfloor(vclamp(place.axis[i], -0x1p30F, 0x1p30F)));
    return (cell_key){hash_bits(hash), width * width / largest};
}

static void add_to_cell(luar_irradiance_grid *grid, uint32_t hash, const luar_photon *photon, float scale,
                        float u) {
    uint32_t at = hash & grid->mask;
    while (grid->cells[at].tag != 0 && (grid->cells[at].tag ^ hash) > DEPTH_MASK) at = (at + 1) & grid->mask;
    luar_irradiance_cell *cell = &grid->cells[at];
    float own = 0, total = 0;
    for (int i = 0; i < 3; i++) {
        own += photon->power[i] * scale;
        total += cell->irradiance[i] += photon->power[i] * scale;
    }
    if (u * total < own) cell->tag = (hash & ~(uint32_t)DEPTH_MASK) | (uint32_t)fabsf(photon->depth);
}

static void add_photons(luar_irradiance_grid *grid, const luar_photon *photons[LANES], int count,
                        uint32_t seed) {
    v3 position = v3_all(0), normal = v3_all(1);
    vfloat width = wide(1);
    vint shell = wide_int(0);
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            position.axis[axis][i] = photons[i]->position[axis];
            normal.axis[axis][i] = photons[i]->normal[axis];
        }
        shell[i] = photons[i]->shell;
        width[i] = grid->widths[photons[i]->shell];
    }
    cell_key key = key_of(position, normal, width, shell);
    vfloat u = to_unit_float(hash_bits((vuint)vlane_numbers() + seed));
    for (int i = 0; i < count; i++)
        add_to_cell(grid, key.hash[i], photons[i], (float)grid->step / key.area[i], u[i]);
}

void fill_irradiance_grid(luar_photon_map *map) {
    luar_irradiance_grid *grid = &map->irradiance;
    const luar_photon *photons[LANES];
    int count = 0;
    size_t number = (size_t)map->passes;
    EACH_PHOTON (photon, map) {
        if (number++ % grid->step != 0) continue;
        photons[count++] = photon;
        if (count < LANES) continue;
        add_photons(grid, photons, count, (uint32_t)number);
        count = 0;
    }
    add_photons(grid, photons, count, (uint32_t)number + LANES);
}

void read_irradiance_grid(const luar_irradiance_grid *grid, const v3 *position, const v3 *normal,
                          const vint *depth_left, unsigned lanes, v3 *irradiance) {
    FOR_EACH_BIT (shell, grid->shells) {
        vuint hash = key_of(*position, *normal, wide(grid->widths[shell]), wide_int((int32_t)shell)).hash,
              place = hash;
        for (vmask rest = vmask_of(lanes); vany(rest); place += 1) {
            vrecord cell = vfetch(grid->cells, sizeof *grid->cells, (vint)(place & grid->mask));
            vint tag = (vint)cell.w;
            vmask found = rest & vint_equal((tag ^ (vint)hash) & ~DEPTH_MASK, 0);
            vmask counts = found & ~vint_less(*depth_left, tag & DEPTH_MASK);
            *irradiance = v3_add(*irradiance, v3_keep(counts, v3_from_record(cell)));
            rest &= ~found & ~vint_equal(tag, 0);
        }
    }
}
