/* A stand-in for cocos2d-iphone: the names that the adapter uses. engine.m implements them. */
#import <Foundation/Foundation.h>

#include "../painter.h"

/* As on the devices of the time, these hold floats. */
#define CGFloat float
#define CGPoint StandInPoint
#define CGSize StandInSize
#define CGRect StandInRect
typedef struct { float x, y; } CGPoint;
typedef struct { float width, height; } CGSize;
typedef struct { CGPoint origin; CGSize size; } CGRect;
typedef struct { float cosine, sine; CGPoint anchor, position; } CGAffineTransform;
typedef struct { GLubyte r, g, b; } ccColor3B;
typedef struct { GLenum src, dst; } ccBlendFunc;
typedef enum {
    kCCDeviceOrientationPortrait,
    kCCDeviceOrientationPortraitUpsideDown,
    kCCDeviceOrientationLandscapeLeft,
    kCCDeviceOrientationLandscapeRight
} ccDeviceOrientation;
enum { kCCDirectorProjection2D };

#ifndef COCOS2D_VERSION
#define COCOS2D_VERSION 0x00010100
#endif
#define CC_CONTENT_SCALE_FACTOR() 1
#define CGPointZero CGPointMake(0, 0)
static inline CGPoint CGPointMake(float x, float y) { return (CGPoint){x, y}; }
static inline CGSize CGSizeMake(float width, float height) { return (CGSize){width, height}; }
static inline CGRect CGRectMake(float x, float y, float width, float height) { return (CGRect){{x, y}, {width, height}}; }
static inline CGPoint CGPointApplyAffineTransform(CGPoint point, CGAffineTransform t) {
    const float x = point.x - t.anchor.x, y = point.y - t.anchor.y;
    return CGPointMake(t.position.x + t.cosine * x + t.sine * y, t.position.y - t.sine * x + t.cosine * y);
}

@interface CCTexture2D : NSObject {
@public
    GLuint name;
}
@property(nonatomic, readonly) GLuint name, pixelsWide, pixelsHigh;
@property(nonatomic, readonly) CGSize contentSize, contentSizeInPixels;
@property(nonatomic, readonly) BOOL hasPremultipliedAlpha;
- (void)drawInRect:(CGRect)rect;
@end

@interface CCTextureCache : NSObject {
    NSMutableDictionary *textures_;
}
+ (CCTextureCache *)sharedTextureCache;
- (CCTexture2D *)addImage:(NSString *)file;
@end

@interface CCNode : NSObject {
@public
    CCNode *parent;
    NSMutableArray *children;
    CGPoint position, anchorInPoints;
    CGSize contentSize;
    float rotation;
#if COCOS2D_VERSION > 0x00010000
    float skewX_, skewY_;
#endif
    ccColor3B color;
    GLubyte opacity;
}
@property(nonatomic, readonly) NSMutableArray *children;
@property(nonatomic, readonly) CGSize contentSize;
@property(nonatomic, readonly) float rotation, scaleX, scaleY, vertexZ;
@property(nonatomic, readonly) ccColor3B color;
@property(nonatomic, readonly) GLubyte opacity;
@property(nonatomic, readonly) BOOL visible;
@property(nonatomic, readonly) int zOrder;
- (id)add:(Class)kind at:(CGPoint)place;
- (void)draw;
- (void)visit;
- (CGAffineTransform)nodeToParentTransform;
- (CGPoint)convertToWorldSpace:(CGPoint)point;
@end

@interface CCSprite : CCNode {
@public
    CCTexture2D *texture;
    CGRect textureRect;
    BOOL flipX;
}
@property(nonatomic, readonly) CCTexture2D *texture;
@property(nonatomic, readonly) CGRect textureRect;
@property(nonatomic, readonly) BOOL flipX, flipY, textureRectRotated;
@property(nonatomic, readonly) CGPoint offsetPositionInPixels;
@property(nonatomic, readonly) ccBlendFunc blendFunc;
- (BOOL)doesOpacityModifyRGB;
@end

@protocol CCLabelProtocol
@end
@interface CCLayerColor : CCNode
@end
@interface CCSpriteBatchNode : CCNode
@end
@interface CCScene : CCNode
@end
@interface EAGLView : NSObject
- (void)swapBuffers;
@end

@interface CCDirector : NSObject {
@public
    CCScene *runningScene;
    ccDeviceOrientation deviceOrientation;
    float dt;
}
@property(nonatomic, readonly) CCScene *runningScene;
@property(nonatomic, readonly) ccDeviceOrientation deviceOrientation;
@property(nonatomic, readonly) int projection;
@property(nonatomic, readonly) BOOL displayFPS;
+ (CCDirector *)sharedDirector;
- (CGSize)winSize;
- (void)runWithScene:(CCScene *)scene;
- (void)drawScene;
@end
