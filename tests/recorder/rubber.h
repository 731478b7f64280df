/* A small mesh with rubber ripples for the stand-ins, so that a call in the wrong frame shows. */
#pragma once

#include <math.h>

#ifdef USE_ES2
enum { PICTURE_WIDTH = 128, PICTURE_HEIGHT = 64 };
#else
#include "painter.h"
#endif

enum { QUADS_X = 8, QUADS_Y = 4, STRIP_LENGTH = 2 * (QUADS_X + 1), MESH_VERTICES = STRIP_LENGTH * QUADS_Y };

static inline int column_of(int vertex) { return vertex % STRIP_LENGTH / 2; }
static inline int row_of(int vertex) { return vertex / STRIP_LENGTH + vertex % 2; }
static inline float x_of(int vertex) { return (float)column_of(vertex) / QUADS_X * PICTURE_WIDTH; }
static inline float y_of(int vertex) { return (float)row_of(vertex) / QUADS_Y * PICTURE_HEIGHT; }

static inline void flatten_mesh(float *coordinates) {
    for (int vertex = 0; vertex < MESH_VERTICES; ++vertex) {
        *coordinates++ = x_of(vertex) / PICTURE_WIDTH;
        *coordinates++ = 1 - y_of(vertex) / PICTURE_HEIGHT;
    }
}

/* Pushes the coordinates away from (x, y), and then advances the ripple's front and age. */
static inline void run_ripple(float *coordinates, float x, float y, float strength, float *front, float *age,
                              float dt) {
    for (int vertex = 0; vertex < MESH_VERTICES; ++vertex, coordinates += 2) {
        const float distance = hypotf(x_of(vertex) - x, y_of(vertex) - y);
        if (column_of(vertex) % QUADS_X == 0 || row_of(vertex) % QUADS_Y == 0 || distance > *front) continue;
        const float away[2] = {coordinates[0] - x / PICTURE_WIDTH, coordinates[1] - (1 - y / PICTURE_HEIGHT)};
        const float swing = sinf(6.2831853F * *age / 0.25F) * (1 - distance / *front) * (1 - *age / 3.6F);
        const float push = swing * 0.1F * strength / hypotf(away[0], away[1]);
        for (int axis = 0; axis < 2; ++axis)
            coordinates[axis] = fminf(fmaxf(coordinates[axis] + away[axis] * push, 0), 1);
    }
    *front = 500 * *age / 3.6F;
    *age += dt;
}

#ifndef USE_ES2
static inline void draw_mesh(GLuint texture, const float *coordinates) {
    float vertices[MESH_VERTICES][2];
    for (int vertex = 0; vertex < MESH_VERTICES; ++vertex) {
        vertices[vertex][0] = x_of(vertex);
        vertices[vertex][1] = y_of(vertex);
    }
    glColor4f(1, 1, 1, 1);
    for (int row = 0; row < QUADS_Y; ++row)
        draw_strip(texture, vertices[0], coordinates, row * STRIP_LENGTH, STRIP_LENGTH);
}
#endif
