/* What can be learnt of side-view water from outside: its splashes and its colour. An app does not
 * call it.
 */
#ifndef COCOS_WATER_WAVES_H
#define COCOS_WATER_WAVES_H

#include "cocos_water_recorder.h"

/* Whatever has moved a column since the last step is a splash. Finds the next such column from
 * `*column` on, and writes the keys of a `make_splash_at`. `last` is empty before the first step. */
static inline int cw_next_splash_(cw_recorder *r, cw_text_ *keys, const cw_text_ *last, const float *heights, int count,
                                  float width, int *column) {
    const float *before = (const float *)(void *)last->bytes;
    while (*column < count) {
        const int i = (*column)++;
        const double amount = (double)heights[i] - ((size_t)i < last->length / sizeof *before ? before[i] : 0);
        if (amount == 0) continue;
        cw_format_(r, keys, "; x = %f; amount = %f", (i + 0.5) * width / (count - 1), amount);
        return 1;
    }
    return 0;
}

/* The keys that give the colour of the first of these premultiplied RGBA pixels that has one. */
static inline void cw_put_water_color_(cw_recorder *r, cw_text_ *keys, const unsigned char *rgba, int pixels) {
    for (; rgba && pixels-- > 0; rgba += 4) {
        int opacity = 0;
        for (int i = 0; i < 4; ++i) opacity = rgba[i] > opacity ? rgba[i] : opacity;
        if (opacity == 0) continue;
        cw_format_(r, keys, "; color = [%d, %d, %d]; opacity = %d", (255 * rgba[0] + opacity / 2) / opacity,
                   (255 * rgba[1] + opacity / 2) / opacity, (255 * rgba[2] + opacity / 2) / opacity, opacity);
        return;
    }
}

#endif
