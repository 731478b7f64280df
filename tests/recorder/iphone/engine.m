/* The stand-in engine. Its scene is 240 x 160 points, upright or turned to the left. */
#include <math.h>

#import "cocos2d.h"

/* iOS exports these, and here they must be looked up. */
#define FORWARD(result, name, parameters, ...) \
    result name parameters { return ((result(*) parameters)eglGetProcAddress(#name))(__VA_ARGS__); }
FORWARD(void, glGenFramebuffersOES, (GLsizei n, GLuint *framebuffers), n, framebuffers)
FORWARD(void, glGenRenderbuffersOES, (GLsizei n, GLuint *renderbuffers), n, renderbuffers)
FORWARD(void, glDeleteFramebuffersOES, (GLsizei n, const GLuint *framebuffers), n, framebuffers)
FORWARD(void, glDeleteRenderbuffersOES, (GLsizei n, const GLuint *renderbuffers), n, renderbuffers)
FORWARD(void, glBindFramebufferOES, (GLenum a, GLuint b), a, b)
FORWARD(void, glBindRenderbufferOES, (GLenum a, GLuint b), a, b)
FORWARD(void, glRenderbufferStorageOES, (GLenum a, GLenum b, GLsizei c, GLsizei d), a, b, c, d)
FORWARD(void, glFramebufferRenderbufferOES, (GLenum a, GLenum b, GLenum c, GLuint d), a, b, c, d)
FORWARD(void, glFramebufferTexture2DOES, (GLenum a, GLenum b, GLenum c, GLuint d, GLint e), a, b, c, d, e)
FORWARD(GLenum, glCheckFramebufferStatusOES, (GLenum target), target)

@implementation CCTexture2D
@synthesize name;
- (GLuint)pixelsWide { return PICTURE_WIDTH; }
- (GLuint)pixelsHigh { return PICTURE_HEIGHT; }
- (CGSize)contentSize { return CGSizeMake(PICTURE_WIDTH, PICTURE_HEIGHT); }
- (CGSize)contentSizeInPixels { return [self contentSize]; }
- (BOOL)hasPremultipliedAlpha { return NO; }
- (void)drawInRect:(CGRect)rect {
    /* 1.0 leaves the colour array alone, so that it has the tint of the last sprite. */
    static const GLubyte last_tint[16] = {200, 90, 40, 255, 200, 90, 40, 255, 200, 90, 40, 255, 200, 90, 40, 255};
    const float right = rect.size.width, top = rect.size.height;
    const float vertices[8] = {0, top, 0, 0, right, top, right, 0}, coordinates[8] = {0, 0, 0, 1, 1, 0, 1, 1};
    glColorPointer(4, GL_UNSIGNED_BYTE, 0, last_tint);
    if (COCOS2D_VERSION >= 0x00010100) glDisableClientState(GL_COLOR_ARRAY);
    glBindTexture(GL_TEXTURE_2D, name);
    glVertexPointer(2, GL_FLOAT, 0, vertices);
    glTexCoordPointer(2, GL_FLOAT, 0, coordinates);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}
@end

@implementation CCTextureCache
+ (CCTextureCache *)sharedTextureCache {
    static CCTextureCache *cache;
    return cache ? cache : (cache = [self new]);
}
- (CCTexture2D *)addImage:(NSString *)file {
    if (!textures_) textures_ = [NSMutableDictionary new];
    if (![textures_ objectForKey:file]) {
        CCTexture2D *texture = [[CCTexture2D new] autorelease];
        texture->name = load_texture([file UTF8String]);
        [textures_ setObject:texture forKey:file];
    }
    return [textures_ objectForKey:file];
}
@end

@implementation CCNode
@synthesize children, contentSize, rotation, color, opacity;
- (id)init {
    if (!(self = [super init])) return nil;
    children = [NSMutableArray new];
    color = (ccColor3B){255, 255, 255};
    opacity = 255;
    return self;
}
- (void)dealloc {
    [children release];
    [super dealloc];
}
- (float)scaleX { return 1; }
- (float)scaleY { return 1; }
- (float)vertexZ { return 0; }
- (BOOL)visible { return YES; }
- (int)zOrder { return 0; }
- (id)add:(Class)kind at:(CGPoint)place {
    CCNode *child = [[kind new] autorelease];
    child->parent = self;
    child->position = place;
    [children addObject:child];
    return child;
}
- (void)draw {}
- (void)visit {
    glPushMatrix();
    place(position.x, position.y, rotation, 1, anchorInPoints.x, anchorInPoints.y);
    glColor4ub(color.r, color.g, color.b, opacity);
    [self draw];
    [children makeObjectsPerformSelector:@selector(visit)];
    glPopMatrix();
}
- (CGAffineTransform)nodeToParentTransform {
    return (CGAffineTransform){cosf(rotation * 0.017453292F), sinf(rotation * 0.017453292F), anchorInPoints, position};
}
- (CGPoint)convertToWorldSpace:(CGPoint)point {
    point = CGPointApplyAffineTransform(point, [self nodeToParentTransform]);
    return parent ? [parent convertToWorldSpace:point] : point;
}
@end

@implementation CCSprite
@synthesize texture, textureRect, flipX;
- (BOOL)flipY { return NO; }
- (BOOL)textureRectRotated { return NO; }
- (CGPoint)offsetPositionInPixels { return CGPointZero; }
- (BOOL)doesOpacityModifyRGB { return NO; }
- (ccBlendFunc)blendFunc { return (ccBlendFunc){GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA}; }
- (void)draw {
    draw_rect(texture->name, textureRect.origin.x, textureRect.origin.y, textureRect.size.width,
              textureRect.size.height, flipX);
}
@end

@implementation CCLayerColor
- (void)draw { draw_rect(0, 0, 0, contentSize.width, contentSize.height, 0); }
@end

@implementation CCSpriteBatchNode
@end
@implementation CCScene
@end
@implementation EAGLView
- (void)swapBuffers { (void)puts("swap"); }
@end

@implementation CCDirector
@synthesize runningScene, deviceOrientation;
+ (CCDirector *)sharedDirector {
    static CCDirector *director;
    return director ? director : (director = [self new]);
}
- (int)projection { return kCCDirectorProjection2D; }
- (BOOL)displayFPS { return YES; }
- (CGSize)winSize { return CGSizeMake(240, 160); }
- (void)runWithScene:(CCScene *)scene { runningScene = scene; }
- (void)drawScene {
    if (deviceOrientation == kCCDeviceOrientationLandscapeLeft) {
        begin_picture(160, 240);
        place(80, 120, 90, 1, 120, 80);
    } else {
        begin_picture(240, 160);
    }
    [runningScene visit];
    glColor4f(1, 1, 0, 1);
    draw_rect(0, 0, 0, 64, 24, 0); /* the frame rate */
    [[[EAGLView new] autorelease] swapBuffers];
}
@end
