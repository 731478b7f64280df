/* Side-view water for the stand-ins. */
#pragma once

#include "context.h"

#ifndef WAVES_ALPHA
#define WAVES_ALPHA 0.3F
#endif

enum { COLUMNS = 25 };

static inline void step_waves(float now[COLUMNS], float before[COLUMNS], float damping, float diffusion) {
    float coasted[COLUMNS];
    for (int i = 0; i < COLUMNS; ++i) {
        coasted[i] = 2 * now[i] - before[i];
        before[i] = now[i];
    }
    for (int i = 0; i < COLUMNS; ++i) {
        float around = (coasted[i > 0 ? i - 1 : i] + coasted[i < COLUMNS - 1 ? i + 1 : i]) * 0.5F;
        now[i] = (coasted[i] * diffusion + around * (1 - diffusion)) * damping;
    }
}

/* As the original does, it counts on the blend function that is in force. */
static inline void draw_waves(const float heights[COLUMNS], float width, float level) {
    float strip[COLUMNS][4];
    for (int i = 0; i < COLUMNS; ++i) {
        strip[i][0] = strip[i][2] = width * (float)i / (COLUMNS - 1);
        strip[i][1] = 0;
        strip[i][3] = level + heights[i];
    }
    glDisable(GL_TEXTURE_2D);
    glDisableClientState(GL_TEXTURE_COORD_ARRAY);
    glDisableClientState(GL_COLOR_ARRAY);
    glColor4f(WAVES_ALPHA * 105 / 255, WAVES_ALPHA * 193 / 255, WAVES_ALPHA * 212 / 255, WAVES_ALPHA);
    glVertexPointer(2, GL_FLOAT, 0, strip);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 2 * COLUMNS);
}
