/* Weakly compressible SPH (Monaghan, 1994) with Wendland's C2 kernel, which reaches two spacings. Pressure
 * is measured from that of still water at the same depth, so a lattice at the rest density is in balance
 * and a tile wakes without a jolt. A wall counts as the half-space of particles that it stands for. */
#include "sim/fluid/neighbours.h"
#include "sim/fluid/tick.h"

particle_pass find_cells KERNEL(find_cells), find_pressures KERNEL(find_pressures),
    move_particles KERNEL(move_particles);
tile_filler fill_tile KERNEL(fill_tile);

/* Sums over the lattice: of the kernel, of its share and of closeness in the next layer, and of closeness^3 *
 * x^2. */
#define REST_SUM 2.47457F
#define LAYER_SHARE 0.12364F
#define LAYER_NEIGHBOUR_WEIGHT 2.2F
#define GRADIENT_SUM 0.47025F
#define OWN_SHARE (4 * LAYER_SHARE * REST_SUM / (5 * GRADIENT_SUM))

#define WALL_RANGE 1.5F
#define CONTACT 0.3F /* from a wall, where a particle bounces */
#define BOUNCE 0.5F
#define TOP_SPEED 0.9F     /* of sound */
#define EDGE_DAMPING 0.08F /* damping where water is falling asleep, relative to sound's speed */

typedef struct walls {
    v3 share;            /* of the density; kept by axis, so that walls which overlap count once */
    v3 onward, backward; /* the strongest push each way */
} walls;

INLINE void add_wall(walls *w, gap g) {
    vfloat depth = vclamp(WALL_RANGE - g.distance, 0, WALL_RANGE), push = depth * depth * depth;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vfloat along = push * g.normal.axis[i];
        w->share.axis[i] = vmax(w->share.axis[i], LAYER_SHARE * depth * along * g.normal.axis[i]);
        w->onward.axis[i] = vmax(w->onward.axis[i], along);
        w->backward.axis[i] = vmin(w->backward.axis[i], along);
    }
}

/* Sleeping water is a wall up to the level. What spills over it has joined it. */
INLINE void add_sleeping_water(const luar_fluid *fluid, v3 p, walls *w) {
    for (int i = 0; i < 3; i += 2) {
        vfloat from_edge = p.axis[i] - LUAR_FLUID_TILE * vfloor(p.axis[i] * (1.0F / LUAR_FLUID_TILE) + 0.5F);
        v3 over = p, normal = v3_all(0);
        normal.axis[i] = vcopysign(wide(1), from_edge);
        over.axis[i] -= from_edge + normal.axis[i];
        vmask walled = is_asleep(fluid, over.x, over.z) & vless(p.y, fluid->level + 1);
        add_wall(w, (gap){vselect(walled, vabs(from_edge), WALL_RANGE), normal});
    }
}

INLINE walls walls_around(const luar_fluid *fluid, const cluster *c, vmask at_rim) {
    walls w = {0};
    v3 p = c->position;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        if (c->least[i] > WALL_RANGE && c->most[i] < fluid->size[i] - WALL_RANGE) continue;
        v3 normal = v3_all(0);
        normal.axis[i] = wide(1);
        add_wall(&w, (gap){p.axis[i], normal});
        add_wall(&w, (gap){fluid->size[i] - p.axis[i], v3_negate(normal)});
    }
    if (vany(at_rim)) add_sleeping_water(fluid, p, &w);
    for (size_t i = 0; i < fluid->near.count; i++)
        if (obstacle_touches(&fluid->near.items[i], c->least, c->most, WALL_RANGE))
            add_wall(&w, gap_to(&fluid->near.items[i], p));
    return w;
}

/* The kernel is closeness^4 * (5 - 4 * closeness). */
INLINE vfloat closeness_of(v3 apart) {
    return vmax(1 - vsqrt(v3_dot(apart, apart)) * (1.0F / LUAR_FLUID_RANGE), 0);
}

INLINE vfloat cluster_fade(const luar_fluid *fluid, const cluster *c) {
    return isinf(fluid->def.reach) ? wide(1) : fade_at(fluid, c->position.x, c->position.z);
}

void find_pressures(const luar_fluid *fluid, size_t first, size_t end, float seconds) {
    (void)seconds;
    const luar_particles *particles = &fluid->particles;
    cluster c;
    for (begin_clusters(fluid, &c, first); next_cluster(fluid, &c, end);) {
        vfloat sum = {0}, neighbour_weight = {0};
        for (int i = 0; i < c.neighbour_count; i++) {
            vfloat near =
                closeness_of(v3_sub(c.position, one_of_three(particles->position, (size_t)c.neighbours[i])));
            sum += (near * near) * (near * near) * (5 - 4 * near);
            neighbour_weight += near;
        }
        v3 share = walls_around(fluid, &c, vless(cluster_fade(fluid, &c), 0.1F)).share;
        vfloat density = sum * (1 / REST_SUM) + share.x + share.y + share.z;
        vfloat pressure = fluid->sound_speed * fluid->sound_speed * (density - 1) +
                          fluid->gravity * vmax(fluid->level - c.position.y, 0);
        store_cluster(particles->neighbour_weight, &c, end,
                      neighbour_weight +
                          (LAYER_NEIGHBOUR_WEIGHT / LAYER_SHARE) * (share.x + share.y + share.z));
        store_cluster(particles->density, &c, end, density);
        store_cluster(particles->pressure, &c, end, vmax(pressure, 0) / (density * density));
    }
}

/* Pressure, and Monaghan's viscosity, which drags only along the line between two particles. */
INLINE v3 neighbour_forces(const luar_fluid *fluid, const cluster *c, v3 velocity, vfloat pressure) {
    const luar_particles *particles = &fluid->particles;
    v3 sum = v3_all(0);
    for (int i = 0; i < c->neighbour_count; i++) {
        size_t j = (size_t)c->neighbours[i];
        v3 apart = v3_sub(c->position, one_of_three(particles->position, j));
        vfloat separation_speed = v3_dot(apart, v3_sub(velocity, one_of_three(particles->velocity, j)));
        vfloat near = closeness_of(apart);
        sum = v3_along(sum, apart,
                       (near * near) * near *
                           (pressure + particles->pressure[j] - fluid->viscosity * separation_speed));
    }
    return v3_scale(sum, 1 / GRADIENT_SUM);
}

/* A particle's own pressure may push only as hard as the wall adds density, or it would gain energy. The
 * wall makes up the rest with the pressure of still water, which in a floor is a layer's weight greater. */
INLINE v3 wall_forces(const luar_fluid *fluid, const walls *w, vfloat pressure, vfloat height) {
    vfloat depth = vmax(fluid->level - height, 0);
    v3 push = v3_add(w->onward, w->backward);
    v3 sum = v3_scale(push, OWN_SHARE * pressure + (1 - OWN_SHARE) * fluid->gravity * depth);
    sum.y += 0.5F * fluid->gravity * vmin(depth, 1) * vabs(push.y);
    return sum;
}

INLINE void bounce_off(const luar_obstacle *obstacle, v3 *p, v3 *velocity) {
    gap g = gap_to(obstacle, *p);
    vfloat separation_speed = v3_dot(g.normal, v3_sub(*velocity, v3_from(obstacle->velocity)));
    *p = v3_along(*p, g.normal, vmax(CONTACT - g.distance, 0));
    *velocity = v3_along(*velocity, g.normal,
                         vselect(vless(g.distance, CONTACT), -(1 + BOUNCE) * vmin(separation_speed, 0), 0));
}

INLINE void collide(const luar_fluid *fluid, const cluster *c, v3 *p, v3 *velocity) {
    /* Bodies are last in the list and come first here, so that none pushes a particle into a wall. */
    for (size_t i = fluid->near.count; i-- > 0;)
        if (obstacle_touches(&fluid->near.items[i], c->least, c->most, WALL_RANGE))
            bounce_off(&fluid->near.items[i], p, velocity);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vfloat kept = vclamp(p->axis[i], CONTACT, fluid->size[i] - CONTACT);
        velocity->axis[i] *= vselect(vless((kept - p->axis[i]) * velocity->axis[i], 0), -BOUNCE, 1);
        p->axis[i] = kept;
    }
}

void move_particles(const luar_fluid *fluid, size_t first, size_t end, float seconds) {
    const luar_particles *particles = &fluid->particles;
    cluster c;
    for (begin_clusters(fluid, &c, first); next_cluster(fluid, &c, end);) {
        v3 velocity = load_three(particles->velocity, c.first);
        vfloat pressure = vload(particles->pressure + c.first), fade = cluster_fade(fluid, &c);
        v3 push = neighbour_forces(fluid, &c, velocity, pressure);
        walls w = walls_around(fluid, &c, vless(fade, 0.1F));
        push = v3_add(push, wall_forces(fluid, &w, pressure, c.position.y));
        push.y -= fluid->gravity;
        velocity = v3_along(velocity, push, seconds);
        vfloat damping = vselect(vless(c.position.y, fluid->level + 1), EDGE_DAMPING * (1 - fade), 0);
        velocity = v3_scale(velocity, vmin(TOP_SPEED * fluid->sound_speed / v3_length(velocity),
                                           1 - damping * fluid->sound_speed * seconds));
        v3 p = v3_along(c.position, velocity, seconds);
        collide(fluid, &c, &p, &velocity);
        for (int i = 0; i < 3; i++) {
            store_cluster(particles->next_position[i], &c, end, p.axis[i]);
            store_cluster(particles->next_velocity[i], &c, end, velocity.axis[i]);
        }
    }
}

void find_cells(const luar_fluid *fluid, size_t first, size_t end, float seconds) {
    (void)seconds;
    for (size_t i = first; i < end; i += LANES) {
        v3 p = load_three(fluid->particles.next_position, i);
        vint x = vtruncate(p.x * (1.0F / LUAR_FLUID_RANGE)), y = vtruncate(p.y * (1.0F / LUAR_FLUID_RANGE)),
             z = vtruncate(p.z * (1.0F / LUAR_FLUID_RANGE));
        vint cell = ((z + 1) * fluid->cells[1] + y + 1) * fluid->cells[0] + x + 1;
        vint_store(fluid->particles.cell + i,
                   vint_select(is_asleep(fluid, p.x, p.z), cell_count(fluid), cell));
    }
}

void fill_tile(luar_fluid *fluid, int column, int row) {
    enum { SITES = LUAR_FLUID_TILE * LUAR_FLUID_TILE };
    luar_particles *particles = &fluid->particles;
    const float least[3] = {(float)(column * LUAR_FLUID_TILE), 0, (float)(row * LUAR_FLUID_TILE)};
    const float most[3] = {least[0] + LUAR_FLUID_TILE, fluid->level, least[2] + LUAR_FLUID_TILE};
    for (int layer = 0; layer < fluid->def.layers; layer++) {
        for (int first = 0; first < SITES; first += LANES) {
            v3 p = sites_from(first, LUAR_FLUID_TILE, least, layer);
            vmask open = vfirst(SITES - first) & ~is_obstructed(fluid, p, least, most);
            for (int i = 0; i < 3; i++) {
                vstore(particles->next_position[i] + particles->count, vpack(p.axis[i], open));
                vstore(particles->next_velocity[i] + particles->count, wide(0));
            }
            particles->count += (size_t)vcount(open);
        }
    }
}
