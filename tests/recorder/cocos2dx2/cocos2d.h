// A stand-in for cocos2d-x 2.2, in C++98: the names that the adapter uses. A node draws at once.
#pragma once

#include <string>

#include "../painter.h"

#ifndef COCOS2D_VERSION
#define COCOS2D_VERSION 0x00020100
#endif
#define NS_CC_BEGIN namespace cocos2d {

// GL's own stacks stand in for those of the engine's library.
struct kmMat4 {
    float left, right, bottom, top;
};
enum { KM_GL_PROJECTION = GL_PROJECTION, KM_GL_MODELVIEW = GL_MODELVIEW };
inline void kmMat4OrthographicProjection(kmMat4 *to, float left, float right, float bottom, float top, float, float) {
    const kmMat4 sides = {left, right, bottom, top};
    *to = sides;
}
inline void kmGLMatrixMode(GLenum mode) { glMatrixMode(mode); }
inline void kmGLPushMatrix() { glPushMatrix(); }
inline void kmGLPopMatrix() { glPopMatrix(); }
inline void kmGLLoadIdentity() { glLoadIdentity(); }
inline void kmGLLoadMatrix(const kmMat4 *sides) {
    glLoadIdentity();
    glOrtho(sides->left, sides->right, sides->bottom, sides->top, -1, 1);
}

namespace cocos2d {

struct CCPoint {
    float x, y;
};
struct CCSize {
    float width, height;
    CCSize(float across, float up) : width(across), height(up) {}
};
struct CCRect {
    CCPoint origin;
    CCSize size;
    CCRect(float x, float y, float width, float height) : origin(), size(width, height) { origin.x = x, origin.y = y; }
};
struct ccColor3B {
    GLubyte r, g, b;
};
struct Quad {
    struct {
        CCPoint vertices;
    } bl, tr;
};

inline void CCLog(const char *, const char *text) { (void)fprintf(stderr, "engine log: %s\n", text); }

// As in the engine, the function that was set last is not set again.
inline void ccGLBlendFunc(GLenum source, GLenum destination) {
    static GLenum last[2];
    if (source == last[0] && destination == last[1]) return;
    (source == GL_ONE && destination == GL_ZERO ? glDisable : glEnable)(GL_BLEND);
    glBlendFunc(last[0] = source, last[1] = destination);
}

struct CCFileUtils {
    static CCFileUtils *sharedFileUtils() {
        static CCFileUtils files;
        return &files;
    }
    std::string getWritablePath() { return "./"; }
};

struct CCDirector {
    static CCDirector *sharedDirector() {
        static CCDirector director;
        return &director;
    }
    CCSize getWinSize() { return CCSize(180, 120); }
    float getContentScaleFactor() { return 1; }
};

struct CCTexture2D {
    GLuint name;

    GLuint getName() { return name; }
    bool hasPremultipliedAlpha() { return false; }
    unsigned getPixelsWide() { return PICTURE_WIDTH; }
    unsigned getPixelsHigh() { return PICTURE_HEIGHT; }
    CCSize getContentSizeInPixels() { return CCSize(PICTURE_WIDTH, PICTURE_HEIGHT); }
    CCSize getContentSize() { return getContentSizeInPixels(); }
    void drawInRect(const CCRect &rect) {
        glColor4f(1, 1, 1, 1);
        draw_rect(name, 0, 0, rect.size.width, rect.size.height, 0);
    }
};

struct CCNode {
    virtual ~CCNode() {}
    virtual void draw() = 0;
    bool isVisible() { return true; }
    CCSize getContentSize() { return CCSize(0, 0); }
};

// A flipped, tinted and translucent part of its picture.
struct CCSprite : CCNode {
    CCTexture2D *texture;

    explicit CCSprite(CCTexture2D *picture) : texture(picture) {}
    void draw() {
        ccGLBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        glColor4ub(255, 128, 64, getDisplayedOpacity());
        draw_rect(texture->name, 8, 4, 48, 32, isFlipX());
    }
    CCTexture2D *getTexture() { return texture; }
    CCRect getTextureRect() { return CCRect(8, 4, 48, 32); }
    Quad getQuad() {
        const Quad quad = {{{0, 0}}, {{48, 32}}};
        return quad;
    }
    ccColor3B getDisplayedColor() {
        const ccColor3B color = {255, 128, 64};
        return color;
    }
    GLubyte getDisplayedOpacity() { return 140; }
    bool isTextureRectRotated() { return false; }
    bool isFlipX() { return true; }
    bool isFlipY() { return false; }
};

} // namespace cocos2d
