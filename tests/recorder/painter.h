/* Fixed-function drawing for the stand-ins. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "context.h"

/* Every picture is a binary PPM file of this size. */
enum { PICTURE_WIDTH = 128, PICTURE_HEIGHT = 64 };

/* Clears, and puts a scene of this size in points over the viewport. */
static inline void begin_picture(float width, float height) {
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glEnableClientState(GL_VERTEX_ARRAY);
    glLoadIdentity();
    glTranslatef(-1, -1, 0);
    glScalef(2 / width, 2 / height, 1);
}

static inline GLuint load_texture(const char *path) {
    unsigned char rgb[3 * PICTURE_WIDTH * PICTURE_HEIGHT];
    GLuint texture = 0;
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, -(long)sizeof rgb, SEEK_END) != 0 || fread(rgb, sizeof rgb, 1, file) != 1) abort();
    (void)fclose(file);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, PICTURE_WIDTH, PICTURE_HEIGHT, 0, GL_RGB, GL_UNSIGNED_BYTE, rgb);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

/* Texture 0 gives the plain current colour. */
static inline void draw_strip(GLuint texture, const float *vertices, const float *coordinates, int first, int count) {
    glEnable(GL_TEXTURE_2D);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glVertexPointer(2, GL_FLOAT, 0, vertices);
    glTexCoordPointer(2, GL_FLOAT, 0, coordinates);
    glDrawArrays(GL_TRIANGLE_STRIP, first, count);
}

/* Draws a rectangle of the picture, counted from its top, with its bottom-left corner at the origin. */
static inline void draw_rect(GLuint texture, float x, float y, float width, float height, int is_flipped_x) {
    const float left = (is_flipped_x ? x + width : x) / PICTURE_WIDTH, top = y / PICTURE_HEIGHT;
    const float right = (is_flipped_x ? x : x + width) / PICTURE_WIDTH, bottom = (y + height) / PICTURE_HEIGHT;
    const float vertices[8] = {0, height, 0, 0, width, height, width, 0};
    const float coordinates[8] = {left, top, left, bottom, right, top, right, bottom};
    draw_strip(texture, vertices, coordinates, 0, 4);
}

/* The anchor is in points. */
static inline void place(float x, float y, float degrees, float scale, float anchor_x, float anchor_y) {
    glTranslatef(x, y, 0);
    glRotatef(-degrees, 0, 0, 1);
    glScalef(scale, scale, 1);
    glTranslatef(-anchor_x, -anchor_y, 0);
}
